from datetime import date

import pytest

from loomworks.errors import Conflict, Forbidden, Invalid
from loomworks.record.verification import verify_engagement
from rooms.memory.actions import NewNote
from rooms.memory.readings.decisions.entries import add_entry, close_entry, correct_entry, reopen_entry, strike_entry
from rooms.memory.readings.decisions.notes import set_note_day, set_section_day, set_source_day
from rooms.memory.readings.models import Entry, EntryCorrection, Reading, ReadingProgress
from rooms.memory.readings.selectors import actions_of, entries
from rooms.memory.selectors import standing_versions
from tests.support import acting, api_as, api_path, correct, outside_agent, run_jobs, save


@pytest.fixture
def minutes(project, olga, carl):
    notes = [
        NewNote("The committee resolved to hire the marquee.", heading=["5 March 2024", "Marquee"]),
        NewNote("Carl to send the contract by Friday.", heading=["5 March 2024", "Marquee"]),
        NewNote("The bar closes at ten.", heading=["5 March 2024", "Bar"]),
    ]
    saved = save(project, olga, *notes, source="minutes.md")
    run_jobs("read_notes")
    return saved


def days(project):
    return [version.said_on for version in standing_versions(project)]


def read_afresh(project, person):
    for table in (Entry, Reading, ReadingProgress):
        table.objects.all().delete()
    save(project, person, "Tea is served.")
    run_jobs("read_notes")


def test_the_api_lists_entries_and_days(project, olga, carl, minutes):
    api = api_as(olga)
    [action] = api.get(api_path(project, "/register?kind=action")).json()["results"]
    assert (action["owner"], action["owner_id"], action["subject"]) == ("Carl", str(carl.id), "Marquee")
    assert (action["said_on"], action["due_on"], action["state"]) == ("2024-03-05", "2024-03-08", "open")
    assert {note["said_on"] for note in api.get(api_path(project, "/assertions")).json()["results"]} == {"2024-03-05"}
    assert api.post(api_path(project, f"/register/{action['id']}"), {"state": "done"}).json()["state"] == "done"


def test_a_closer_day_outranks_a_wider_one_and_moves_due_days(project, olga, minutes):
    by = {"engagement": project, "actor": acting(olga)}
    set_note_day(**by, assertion_id=minutes[0].assertion_id, said_on="2023-01")
    set_section_day(**by, assertion_id=minutes[1].assertion_id, said_on="2024-04-02")
    set_source_day(**by, source_id=minutes[0].assertion.source_id, said_on="2024-05-07")
    assert days(project) == ["2023-01", "2024-04-02", "2024-05-07"]
    assert entries(project, "action").get().due_on == date(2024, 4, 5)
    set_source_day(**by, source_id=minutes[0].assertion.source_id, said_on=None)
    read_afresh(project, olga)
    assert days(project)[:3] == ["2023-01", "2024-04-02", "2024-03-05"]
    with pytest.raises(Invalid):
        set_note_day(**by, assertion_id=minutes[0].assertion_id, said_on="03/04/2026")
    assert verify_engagement(project).is_whole


def test_corrections_outlast_reading_again_and_rewording(project, olga, dana, minutes):
    by = {"engagement": project, "actor": acting(olga)}
    action = entries(project, "action").get()
    correct_entry(**by, entry_id=action.id, owner_id=dana.id, due_on=date(2024, 6, 1), subject="Contract")
    assert list(actions_of(dana, [project])) == [action]
    close_entry(engagement=project, actor=acting(dana), entry_id=action.id)
    strike_entry(**by, entry_id=entries(project, "decision").get().id)
    add_entry(**by, assertion_id=minutes[2].assertion_id, version=1, kind="decision", words="closes at ten")
    correct(minutes[1], olga, "Carl to send the signed contract by Friday.")
    read_afresh(project, olga)
    assert [(each.text, each.state, each.owner, each.due_on, each.subject) for each in entries(project)] == [
        ("Carl to send the signed contract by Friday.", "done", "Dana", date(2024, 6, 1), "Contract"),
        ("closes at ten", "standing", "", None, "Bar"),
    ]
    with pytest.raises(Conflict):
        reopen_entry(**by, entry_id=_ended(project, olga))
    assert verify_engagement(project).is_whole
    EntryCorrection.objects.filter(state="done").update(state="open")
    assert "state of corrected entry" in str(verify_engagement(project).problem)


def _ended(project, person):
    """An entry of a version that has since been corrected."""
    entry = entries(project, "action").get()
    correct(entry.version, person, "Carl to send the final contract by Friday.")
    return entry.id


def test_only_a_person_with_the_right_corrects(project, olga, dana, minutes):
    action = entries(project, "action").get()
    for actor in (outside_agent(project, olga), acting(dana)):
        with pytest.raises(Forbidden):
            close_entry(engagement=project, actor=actor, entry_id=action.id)
        with pytest.raises(Forbidden):
            set_note_day(engagement=project, actor=actor, assertion_id=minutes[0].assertion_id, said_on="2024-01-01")
    assert entries(project, "action").get().state == "open"
