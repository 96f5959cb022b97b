import pytest
from django.core.files.storage import default_storage

from loomworks.record.models import ERASED_MARK, Text
from loomworks.record.verification import verify_engagement
from rooms.archive.decisions.erasing import erase
from rooms.archive.erasure.survey import phrase_for
from rooms.considerations.actions import add_comment, raise_by_hand
from rooms.considerations.selectors import comments_on
from rooms.memory.selectors import standing_versions
from rooms.memory.uploads.finding import find_files
from tests.support import acting, run_jobs, signed_in
from tests.uploads.steps import held, receive, save_all, upload
from tests.uploads.test_namesakes import PLAN, refile


def erase_it(project, person, target):
    erase(engagement=project, actor=acting(person), target=target, confirmation=phrase_for(target), reason="Asked to.")


@pytest.mark.parametrize("what", ["note", "file", "project"])
def test_erasing_removes_the_original_and_the_discussion(project, olga, what):
    read = upload(project, olga, "keys.txt", "The gate code is zebra.\n\nThe pier is closed.")
    note = save_all(project, olga)[0].assertion
    about = raise_by_hand(engagement=project, actor=acting(olga), question="Is zebra safe?", assertion_id=note.id)
    add_comment(engagement=project, actor=acting(olga), consideration_id=about.id, text="A zebra is too short.")
    erase_it(project, olga, {"note": note, "file": read.source, "project": project}[what])
    assert not default_storage.exists(read.original.name)
    assert not Text.objects.filter(body__contains="zebra").exists()
    assert len(find_files(engagement=project, query="keys")) == (what == "note")
    assert verify_engagement(project).problem is None
    if what != "project":
        assert "The original was removed" in signed_in(olga).get(read.get_absolute_url()).text


def test_another_discussion_loses_only_the_words_that_quote_the_note(project, olga):
    upload(project, olga, "keys.txt", "The gate code is zebra.")
    other = raise_by_hand(engagement=project, actor=acting(olga), question="Who opens up?")
    for text in ("Ana does.", "Tell her: The gate code is zebra."):
        add_comment(engagement=project, actor=acting(olga), consideration_id=other.id, text=text)
    erase_it(project, olga, save_all(project, olga)[0].assertion)
    assert [comment.text.body for comment in comments_on(other)] == ["Ana does.", f"Tell her: {ERASED_MARK}"]


def test_a_file_erased_before_it_is_read_holds_nothing(project, olga):
    erase_it(project, olga, receive(project, olga, "keys.txt", "The gate code is zebra.").source)
    run_jobs("read_upload")
    assert held(project) == []


def test_a_file_takes_what_it_left_with_the_file_that_it_was_mistaken_for(project, olga):
    first = upload(project, olga, "plan.txt", PLAN)
    save_all(project, olga)
    second = upload(project, olga, "plan.txt", "Launch is in Junuary.\n\nAna leads design.\n\nZebras are free.")
    assert refile(project, olga, second, "separate") == 202
    second.refresh_from_db()
    erase_it(project, olga, second.source)
    assert not Text.objects.filter(body__iregex="junuary|zebra").exists()
    assert default_storage.exists(first.original.name) and standing_versions(project).count() == 3
    assert verify_engagement(project).problem is None
