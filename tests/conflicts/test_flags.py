import pytest
from django.urls import reverse

from loomworks.jobs.models import Job
from loomworks.record.erasure import Erasure
from loomworks.record.models import Event
from rooms.memory.actions import NewNote
from rooms.memory.conflicts import jobs
from rooms.memory.conflicts.contradictions import open_contradictions
from rooms.memory.conflicts.erase import erase
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.selectors import live_flags
from rooms.memory.decisions import commit_note, retract_note
from rooms.memory.selectors import all_versions
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in

MARCH, JUNE = "Launch is in March", "Launch is in June"


def checked_flags():
    run_jobs("check_conflicts")
    return [(flag.held.content, flag.kind, flag.saved.content) for flag in live_flags()]


def judgment(relation, quotation="", pair=0):
    return {"pair": pair, "relation": relation, "quotation": quotation}


def states():
    return {version.content: version.state for version in all_versions()}


def on(version, name):
    return reverse(f"memory:{name}", args=[version.engagement_id, version.assertion_id])


def confirm(note, person):
    commit_note(engagement=note.engagement, actor=acting(person), assertion_id=note.assertion_id, version=1)


@pytest.fixture
def clash(project, olga):
    return *save(project, olga, MARCH), *hold(project, olga, JUNE)


def test_march_stands_and_june_is_held_and_flagged(clash, olga):
    events = Event.objects.count()
    assert "Checking…" in signed_in(olga).get(on(clash[1], "card")).text
    assert checked_flags() == [(JUNE, "contradiction", MARCH)]
    assert (states(), Event.objects.count()) == ({MARCH: "committed", JUNE: "held"}, events)
    card = signed_in(olga).get(on(clash[1], "card")).text
    assert all(words in card for words in ("Seems to contradict", MARCH, "Replace #1", "keep both", "Dismiss"))


@pytest.mark.parametrize(
    ("choice", "march", "june"),
    [
        ("replace", "retracted", "committed"),
        ("confirm", "committed", "committed"),
        ("dismiss", "committed", "discarded"),
    ],
)
def test_a_person_picks_and_both_stay_in_history(clash, olga, choice, march, june):
    checked_flags()
    for _ in range(2):
        picked = signed_in(olga).post(
            on(clash[1], choice), {"version": 1, "old": clash[0].assertion_id, "old_version": 1}
        )
        assert picked.status_code == 200
    assert (states(), checked_flags()) == ({MARCH: march, JUNE: june}, [])


def test_replacing_a_version_that_nobody_saw_changes_neither_note(project, clash, olga):
    body = {"version": 1, "replaces": {"id": clash[0].assertion_id, "version": 2}}
    assert api_as(olga).post(api_path(project, f"/assertions/{clash[1].assertion_id}/replace"), body).status_code == 409
    assert states() == {MARCH: "committed", JUNE: "held"}


def test_compatible_notes_are_not_flagged_and_a_repeat_is(project, olga):
    save(project, olga, "Ana leads design", *(f"Stall {n} sells fruit" for n in range(200)))
    hold(project, olga, "Ana approves invoices", "ana leads design.")
    assert checked_flags() == [("ana leads design.", "duplicate", "Ana leads design")]


def test_a_long_check_carries_on_in_later_jobs(project, olga, monkeypatch):
    monkeypatch.setattr(jobs, "NOTES_PER_STEP", 1)
    monkeypatch.setattr(jobs, "SECONDS_PER_TURN", 0)
    save(project, olga, MARCH)
    hold(project, olga, *["Filler"] * 3, JUNE)
    assert checked_flags() == [(JUNE, "contradiction", MARCH)]


def test_a_note_saved_later_flags_one_that_was_already_checked(project, olga):
    (march,), _ = hold(project, olga, MARCH), hold(project, olga, JUNE)
    assert checked_flags() == []
    confirm(march, olga)
    assert checked_flags() == [(JUNE, "contradiction", MARCH)]


def test_a_note_is_not_set_against_itself_or_another_project(project, olga):
    save(olga.space, olga, "Launch is in May")
    (march,) = save(project, olga, MARCH)
    signed_in(olga).post(on(march, "edit"), {"version": 1, "content": "Launch is in April"})
    assert checked_flags() == []


def test_a_flag_goes_when_its_saved_note_is_withdrawn_or_erased(project, clash, olga):
    assert checked_flags()
    retract_note(engagement=project, actor=acting(olga), assertion_id=clash[0].assertion_id, version=1, rationale="No.")
    assert checked_flags() == []
    erase(Erasure(project, assertion_ids=frozenset([clash[0].assertion_id])))
    assert not Flag.objects.exists()


def test_a_check_that_never_ran_is_not_shown_as_clear(project, clash, olga):
    api, path = api_as(olga), api_path(project, f"/assertions/{clash[1].assertion_id}/conflicts")
    Job.objects.update(state=Job.State.FAILED)
    assert api.get(path).json()["check"] == "unchecked"
    api.post(api_path(project, "/assertions/conflicts"))
    assert api.get(path).json()["check"] == "pending"
    checked_flags()
    found = api.get(path).json()
    assert (found["check"], found["flags"][0]["difference"]) == ("done", "date")


def test_claude_judges_in_the_job_and_never_while_holding(fake_model, project, olga):
    save(project, olga, "The venue has step-free access")
    hold(project, olga, "The venue can only be reached by stairs")
    assert not fake_model.requests
    fake_model.reply({"judgments": [judgment("Detail", "step-free"), judgment("supported", "venue", pair=99)]})
    assert len(checked_flags()) == 1
    assert Flag.objects.get().by_model


def test_claude_can_clear_a_keyless_flag(fake_model, clash):
    fake_model.reply({"judgments": [judgment("neither")]})
    assert checked_flags() == []


@pytest.mark.parametrize(
    "reply", ["", '{"judgments": [', {"judgments": []}, {"judgments": [judgment("?", "March")]}], ids=str
)
def test_the_keyless_verdict_stands_when_the_model_gives_none(fake_model, clash, reply):
    fake_model.reply(reply)
    assert checked_flags() == [(JUNE, "contradiction", MARCH)]
    assert not Flag.objects.get().by_model


def test_claude_must_quote_the_saved_note(fake_model, project, olga):
    save(project, olga, "The venue has step-free access")
    hold(project, olga, "The venue has a cloakroom")
    fake_model.always({"judgments": [judgment("detail", "has no cloakroom")]})
    assert checked_flags() == []


def test_two_notes_of_one_file_are_compared(project, olga):
    large, small = "The hall seats 120.", "The hall seats 90."
    hold(project, olga, large, "Doors open at noon.", large, small, source="venue.md")
    assert checked_flags() == [(small, "contradiction", large)] * 2


def test_sections_and_rows_of_one_file_are_about_different_things(project, olga):
    fees = [NewNote(f"The cleaning fee is £{fee}.", heading=[room]) for room, fee in [("Loft", 40), ("Boathouse", 65)]]
    rows = [NewNote(f"Item: Chairs; Price: {price}", layout={"form": "row"}) for price in (40, 45)]
    hold(project, olga, *fees, *rows, source="prices.md")
    assert checked_flags() == []


@pytest.mark.parametrize("checked_first", [True, False])
def test_notes_that_were_saved_with_no_flag_in_sight_are_flagged_once(project, olga, checked_first):
    notes = [*hold(project, olga, MARCH), *hold(project, olga, JUNE)]
    if checked_first:
        assert checked_flags() == []
    for note in notes:
        confirm(note, olga)
    run_jobs("check_conflicts")
    assert [(flag.held.content, flag.saved.content) for flag in open_contradictions()] == [(JUNE, MARCH)]


def test_what_was_compared_without_the_model_says_so_and_is_compared_again(project, olga, settings, entailer):
    settings.ENTAILMENT_MODEL = "off"
    save(project, olga, "The client approved the logo.")
    (note,) = hold(project, olga, "The client rejected the logo.")
    api, path = api_as(olga), api_path(project, f"/assertions/{note.assertion_id}/conflicts")
    jobs.queue_partial_checks()
    assert (checked_flags(), api.get(path).json()["check"]) == ([], "partial")
    settings.ENTAILMENT_MODEL = "default"
    jobs.queue_partial_checks()
    assert (len(checked_flags()), api.get(path).json()["check"]) == (1, "done")
