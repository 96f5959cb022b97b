import io
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage

from loomworks.jobs.models import Job
from loomworks.record.events import ERASED
from loomworks.record.models import ERASED_MARK, Event, Text
from loomworks.record.verification import verify_engagement
from rooms.memory.models import State
from rooms.memory.selectors import current_version
from tests.archive.erasing import REASON, erase
from tests.archive.lived_in import SECRET
from tests.rendering.producing import produce
from tests.support import api_as, api_path, run_jobs, save, signed_in
from tests.uploads.steps import upload


def readable(content):
    """With what a Word file or a PDF keeps compressed."""
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            return b"".join(map(packed.read, packed.namelist()))
    if content.startswith(b"%PDF"):
        return (
            content + "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)).encode()
        )
    return content


def places_holding(word):
    """Every table and every file of the installation, SQLite's own files among them, byte by byte."""
    places = {model._meta.label for model in apps.get_models() if word in str(list(model.objects.values())).lower()}
    of_other_tests = set((settings.DATA_DIR / "files").rglob("*"))
    for file in {*settings.DATA_DIR.rglob("*"), *Path(settings.MEDIA_ROOT).rglob("*")} - of_other_tests:
        if file.is_file() and word.encode() in readable(file.read_bytes()).lower():
            places.add(file.name)
    return places


def assert_erased(project, person, *words):
    run_jobs()
    assert {word: places_holding(word) for word in words} == {word: set() for word in words}
    assert verify_engagement(project).problem is None
    event = Event.objects.get(engagement=project, kind=ERASED.name)
    assert (event.responsible, Text.objects.get(id=event.text_ids["reason"]).body) == (person, REASON)


def test_an_erased_note_is_nowhere_and_the_rest_still_works(transactional_db, project, olga, lived_in):
    note = lived_in.secret
    assert len(places_holding("zanzibarquartz")) > 10
    assert erase(project, olga, f"/assertions/{note.id}", f"Erase {note}").status_code == 200
    assert_erased(project, olga, "zanzibarquartz")
    assert (current_version(note).content, current_version(note).state) == (ERASED_MARK, State.RETRACTED)
    assert str(note.id) not in api_as(olga).get(api_path(project, "/search?q=vault")).text
    assert places_holding("xylophone") and produce(project, olga).state == "produced"
    for room in ("memory", "manifestation", "shaping", "rendering"):
        assert signed_in(olga).get(f"/projects/{project.id}/{room}").status_code == 200


def test_an_erased_file_takes_its_name_its_notes_and_its_original(transactional_db, project, olga, lived_in):
    assert places_holding("xylophone") and places_holding("wharfinger")
    assert erase(project, olga, f"/sources/{lived_in.source.id}", "erase wharfinger.md").status_code == 200
    assert_erased(project, olga, "xylophone", "wharfinger", "diesel")


def test_an_erased_project_leaves_only_its_chain(transactional_db, project, olga, lived_in):
    assert erase(project, olga, "", f"erase {project.address}").status_code == 200
    assert_erased(project, olga, "zanzibarquartz", "xylophone", "wharfinger", "jamboree", "harbour festival", "acme")
    assert not [file for file in Path(settings.MEDIA_ROOT).rglob("*") if file.is_file()]
    assert api_as(olga).get(api_path(project, "/assertions")).status_code == 404
    assert signed_in(olga).get("/").status_code == 200


@pytest.mark.parametrize(
    ("confirmation", "reason", "cause"),
    [
        ("yes", REASON, "type “erase #1”"),
        ("erase #2", REASON, "type “erase #1”"),
        ("erase #1", " ", "reason"),
        ("erase #1", SECRET, "must not repeat"),
    ],
)
def test_erasing_needs_the_typed_phrase_and_a_reason(project, olga, confirmation, reason, cause):
    (note,) = save(project, olga, SECRET)
    response = erase(project, olga, f"/assertions/{note.assertion_id}", confirmation, reason)
    assert response.status_code == 400 and cause in response.json()["detail"]
    assert current_version(note.assertion).content == SECRET


def test_only_an_operator_erases_and_the_page_does_it_too(project, olga, carl):
    (note,) = save(project, olga, SECRET)
    page, form = (
        f"/projects/{project.id}/erase/notes/{note.assertion_id}",
        {"confirmation": "erase #1", "reason": REASON},
    )
    assert signed_in(carl).post(page, form).status_code == 403
    assert "Type “erase #1” to confirm" in signed_in(olga).get(page).text
    assert signed_in(olga).post(page, form).status_code == 302
    assert current_version(note.assertion).content == ERASED_MARK


def test_the_page_points_to_other_notes_with_the_same_words(project, olga):
    note, repeat, other = save(project, olga, SECRET, f"Carl said: {SECRET}", "The venue is Hall B.")
    page = signed_in(olga).get(f"/projects/{project.id}/erase/notes/{note.assertion_id}").text
    assert str(repeat.assertion_id) in page and str(other.assertion_id) not in page


def test_a_file_that_could_not_be_removed_at_once_goes_with_the_job(project, olga, monkeypatch):
    file = upload(project, olga, "keys.txt", SECRET)
    with monkeypatch.context() as dying:
        dying.setattr("rooms.archive.decisions.erasing.purge", lambda event: None)
        erase(project, olga, f"/sources/{file.source_id}", "erase keys.txt")
    assert default_storage.exists(file.original.name) and Job.objects.filter(kind="purge_erased").exists()
    run_jobs()
    assert not default_storage.exists(file.original.name)
