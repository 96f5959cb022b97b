import pytest

from rooms.memory.actions import revise_note
from rooms.rendering.selectors import needing_attention
from rooms.rendering.storage import stored_names
from rooms.rendering.summary import summary
from rooms.shaping.decisions.editing import Seen, set_block_removed
from tests.archive.erasing import erase_note
from tests.rendering.producing import confirm, download, fresh, problems, produce
from tests.shaping.drafting import draft, produced
from tests.support import acting, api_as, api_path, correct, run_jobs, save, signed_in, withdraw

pytestmark = pytest.mark.usefixtures("handbook_type")


def test_a_sentence_leads_to_its_note_author_confirmer_and_source(project, olga, dana, notes):
    render = produce(project, olga)
    passages = api_as(dana).get(api_path(project, f"/renders/{render.id}/trace")).json()["results"]
    (note,) = next(each["notes"] for each in passages if each["text"] == notes[1].content)
    assert note["id"] == str(notes[1].assertion_id)
    assert (note["author"], note["confirmed_by"], note["source_name"]) == ("Olga", "Olga", "plan.md")
    page = signed_in(dana).get(f"/projects/{project.id}/rendering/artifacts/{render.id}/trace", {"q": "#2"}).text
    assert notes[1].content in page
    assert notes[0].content not in page


def test_a_note_leads_to_the_drafts_and_artifacts_that_use_it(project, olga, notes):
    render = produce(project, olga)
    (later,) = save(project, olga, "Dogs are welcome.")
    draft(project, olga)
    for note, labels, renders in ((notes[0], ["D1", "D2", "A1"], [str(render.id)]), (later, ["D2"], [])):
        page = signed_in(olga).get(f"/projects/{project.id}/rendering/notes/{note.assertion_id}").text
        assert [label for label in ("D1", "D2", "A1") if f" {label}<" in page] == labels
        listed = api_as(olga).get(api_path(project, f"/assertions/{note.assertion_id}/renders")).json()
        assert [each["id"] for each in listed["results"]] == renders


def test_exactly_the_artifacts_that_used_a_changed_note_are_flagged(project, olga, notes):
    without = produce(project, olga)
    (later,) = save(project, olga, "Dogs are welcome.")
    using = produce(project, olga)
    shape = draft(project, olga)
    seen = Seen(engagement=project, actor=acting(olga), shape_id=shape.id, version=shape.version)
    set_block_removed(seen, block_id=shape.blocks.get(text=later.content).id, removed=True)
    shape.refresh_from_db()
    removed = confirm(shape, olga)
    run_jobs("produce_render")
    withdraw(later, olga)
    assert [fresh(each).out_of_date for each in (without, using, removed)] == [False, True, False]
    assert fresh(using).state == "produced"


def test_a_revision_that_is_only_held_flags_nothing(project, olga, notes):
    render = produce(project, olga)
    seen = {"assertion": notes[0].assertion, "version": 1, "how": "typed"}
    revise_note(engagement=project, actor=acting(olga), **seen, content="The main stage opens at one.")
    assert not fresh(render).out_of_date


def test_an_out_of_date_artifact_shows_the_affected_sentence_and_one_button_redrafts_it(project, olga, notes):
    render, api, browser = produce(project, olga), api_as(olga), signed_in(olga)
    correct(notes[1], olga, "The ferry runs twice a day.")
    url = f"/projects/{project.id}/rendering/artifacts/{render.id}"
    page = browser.get(url).text
    assert [text in page for text in (notes[1].content, "twice a day", notes[0].content)] == [True, True, False]
    (passage,) = api.get(api_path(project, f"/renders/{render.id}/trace?changed=true")).json()["results"]
    assert passage["notes"][0]["current_content"] == "The ferry runs twice a day."
    assert browser.post(f"{url}/redraft").url == browser.post(f"{url}/redraft").url
    shape = produced(render.shape.shaping.shapes.get(number=2))
    assert shape.is_pending
    newer = confirm(shape, olga)
    run_jobs("produce_render")
    assert b"twice a day" in download(api, newer, "md")
    assert b"every hour" in download(api, render, "md")
    assert list(needing_attention([project])) == [newer]


def test_only_the_newest_artifact_of_a_shaping_raises_an_alert(project, olga, notes):
    older, newer = produce(project, olga), produce(project, olga)
    withdraw(notes[0], olga)
    assert [(each.out_of_date, each.raises_alert) for each in map(fresh, (older, newer))] == [
        (True, False),
        (True, True),
    ]
    assert list(needing_attention([project])) == [newer]
    assert (summary(project).count, summary(project).waiting) == (2, 1)
    api_as(olga).post(api_path(project, f"/renders/{newer.id}/retire"), {"rationale": "Wrong."})
    assert not needing_attention([project])


def test_a_download_takes_a_new_artifact_out_of_the_inbox_without_leaving_its_page(project, olga, notes):
    render, web = produce(project, olga), signed_in(olga)
    page = f"/projects/{project.id}/rendering/artifacts/{render.id}"
    assert web.post(f"{page}/seen", {"version": render.version, "stay": "true"}).status_code == 200
    assert not needing_attention([project])


def test_seen_silences_an_alert_until_another_note_changes(project, olga, notes):
    render, api = produce(project, olga), api_as(olga)
    seen = api_path(project, f"/renders/{render.id}/seen")
    withdraw(notes[0], olga)
    assert api.post(seen, {"version": render.version}).status_code == 409
    answer = api.post(seen, {"version": fresh(render).version}).json()
    assert (answer["out_of_date"], answer["raises_alert"]) == (True, False)
    assert not needing_attention([project])
    withdraw(notes[1], olga)
    assert list(needing_attention([project])) == [render]
    assert problems(project) == []


def test_erasure_takes_the_files_of_exactly_the_artifacts_that_carry_the_text(project, olga, notes):
    clean = produce(project, olga)
    (secret,) = save(project, olga, "The gate code is 4471.")
    tainted = produce(project, olga)
    assert len(stored_names(tainted)) == 2
    erase_note(secret, olga)
    assert stored_names(tainted) == set()
    assert api_as(olga).get(api_path(project, f"/renders/{tainted.id}/download/md")).json()["code"] == "erased"
    assert b"ferry" in download(api_as(olga), clean, "md")
