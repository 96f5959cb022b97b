"""The reader alone, on files as people write them."""

from datetime import date

import pytest

from loomworks.inference import local
from rooms.memory.readings.reader.files import read_files
from rooms.memory.readings.reader.notes import Note
from rooms.memory.uploads.readers.formats import read_file
from tests.support import need

TODAY = date(2026, 6, 10)


def read(text, name="minutes.md"):
    passages = read_file(name=name, data=text.encode()).passages
    notes = [Note(each.text, tuple(each.heading), each.layout, each.locator, TODAY) for each in passages]
    return list(zip(notes, read_files([(name, notes)])[0], strict=True))


def found(text, *columns, name="minutes.md"):
    rows = ({**vars(each), "text": note.text[each.start : each.end], "reason": note.text[slice(*each.reason)]}
            for note, reading in read(text, name) for each in reading.found)  # fmt: skip
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.fixture
def model():
    need(local.fetch(local.EMBEDDER), "the embedding model")


@pytest.mark.parametrize(
    ("name", "head", "day"),
    [
        ("2021-03-update.md", "# March 8", "2021-03-08"),
        ("2021-01-update.md", "# November", "2020-11"),
        ("2023/March/minutes.md", "# Roof", "2023-03"),
        ("Minutes 25_3_24.md", "# Roof", "2024-03-25"),
        ("a.md", "# Lease\n\nDate: 4 July 2017\n\n## Context", "2017-07-04"),
        ("a.md", "---\ndate: 2024-06-01\n---\n\nMinutes of the meeting held on 14th May 2024", "2024-05-14"),
        ("a.md", "**Meeting of 5 March 2024**\n\nAll came.\n\n**Roof**", "2024-03-05"),
        ("a.md", "# Minutes, 5 March 2024\n\nAll came.\n\n## Minutes of the meeting of 6 February 2024", "2024-03-05"),
        ("a.md", "# Minutes, 5 March 2024\n\nAll came.\n\n## Next meeting\n\nDate: 2 April 2024", "2024-03-05"),
        ("a.md", "# Log\n\n## Meeting, 5 March 2024\n\nAll came.\n\n## Meeting, 2 April 2024", "2024-04-02"),
        ("a.md", "Date: 03/04/2026\n\nThe bill came on 25/03/2026.", "2026-04-03"),
        ("a.md", "Date: Wednesday 03/04/2026", "2026-03-04"),
        ("a.md", "# Entries close on 14 May 2024", None),
        ("a.md", "# Queues\n\n**Status:** Accepted\n**Date:** 2024-05-14\n**Deciders:** Jo", "2024-05-14"),
        ("a.md", "# Roof", None),
    ],
)
def test_a_note_is_of_the_nearest_day(name, head, day):
    dating = read(f"{head}\n\nThe roof leaks badly.", name)[-1][1].dating
    assert (dating.day and dating.day.iso, dating.choices) == (day, ())


def test_a_day_with_two_readings_is_asked_about():
    dating = read("Date: 03/04/2026\n\nThe roof leaks badly.")[-1][1].dating
    assert (dating.day, [day.iso for day in dating.choices]) == (None, ["2026-04-03", "2026-03-04"])


@pytest.mark.parametrize(
    ("text", "day"),
    [("The roof leaks.", TODAY), ("Yesterday we signed the lease.", date(2026, 6, 9)), ("On Monday we paint.", TODAY)],
)
def test_a_typed_note_is_of_today_unless_it_gives_a_day(text, day):
    assert read_files([("", [Note(text, added_on=TODAY, author="Olga")])])[0][0].dating.day.first == day


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("We're going with Postgres", [("decision", "agreed", "")]),
        ("The council discussed and accepted PEP 695", [("decision", "accepted", "")]),
        ("Ben to send the contract by Friday", [("action", "", "Ben")]),
        ("The TC accepted RFC 594 (Removing unused modules).", [("decision", "accepted", "")]),
        ("We talked over the next steps for Hall A: paint and carpets.", []),
        ("The group decided that it would reject the plan.", [("decision", "rejected", "")]),
        ("The board voted on and approved the lease.", [("decision", "accepted", "")]),
        ("## Decisions\n\n- See the notes above.", []),
        ("AI kim: order the keys", [("action", "", "kim")]),
        ("The card was rejected at the till", []),
        ("Nothing has been decided about the roof.", []),
        ("If the plan is approved, work starts in May.", []),
        ("Apologies were accepted from Jo.", []),
        ("Lee moved to buy a mower. Kim seconded. The motion failed.", [("decision", "rejected", "")]),
        ("RESOLVED: to defer the purchase. ACTION: Clerk to tell the supplier.",
         [("decision", "deferred", ""), ("action", "", "Clerk")]),
        ("Cllr Amin agreed to contact the police.", [("action", "", "Cllr Amin")]),
        ("Dee reported a leak. She will call the plumber.", [("action", "", "Dee")]),
        ("## Actions\n\n- Book the hall (Jo)\n- None", [("action", "", "Jo")]),
        ("## Action item review\n\n- The draft was long debated.\n- Kim: order keys", [("action", "", "Kim")]),
        ("- [ ] @sam renew the certificate", [("action", "", "@sam")]),
        ("## Actions\n\n- Hall Manager order the keys", [("action", "", "Hall Manager")]),
        ("## Actions\n\n- Send Trustees the plan\n- Board review of fees", [("action", "", "")] * 2),
        ("It is the duty of that Warden to check the doors.", []),
        ("The board heard the plan, which was finally not approved.", [("decision", "rejected", "")]),
        ("Goal is to provide a quieter room.", []),
        ("Grace is to provide a quieter room.", [("action", "", "Grace")]),
        ("## Actions\n\n- Winter Repairs\n  - [ ] Clear the shelves", [("action", "", "")]),
        ("- Kim: ring the plumber\n- Lee: update on the roof", [("action", "", "Kim")]),
        ("If the pipe bursts, a plumber will need to be called.", []),
        ("The board read the plan and decided that it should be accepted.", [("decision", "accepted", "")]),
        ("The board decided not to make a decision on the plan.", [("decision", "deferred", "")]),
        ("It remains unclear who pays, but it was decided to go on.", [("decision", "agreed", "")]),
        ("## Actions\n\n- Hall Committee: Ben will ring the builder", [("action", "", "Ben")]),
        ("The March 3 meeting will start at seven instead of eight.", []),
        ("The meeting agreed to buy a mower.", [("decision", "agreed", "")]),
        ("## Agenda\n\n- Decision: the new lease\n\n## Decisions\n\n- Defer the lease", [("decision", "deferred", "")]),
        ("## Agenda\n\n- The shed is rotten.\n- Decision: buy a new shed", [("decision", "agreed", "")]),
        ("A copy will be kept in the parish office.", []),
        ("The system will send a receipt. Sessions will be expired after an hour of idleness.", []),
        ("A complaint will be sent to the water company.", [("action", "", "")]),
        ("The fix adds dates in REJECTED records.", []),
        ("There is a risk that the grant ends early.", [("risk", "", "")]),
        ("## Open questions\n\n- Who owns the hedge?", [("question", "", "")]),
    ],
)  # fmt: skip
def test_entries(model, text, entries):
    assert found(text, "kind", "outcome", "owner") == entries


def test_a_decision_has_its_subject_and_reason():
    text = "The group looked at PEP 582. The group decided to reject the PEP, because it is too broad."
    assert found(text, "subject", "outcome", "reason") == [("PEP 582", "rejected", "it is too broad")]


def test_next_steps_under_a_topic_keep_it():
    text = "## Notes\n\n- Roof\n  - It leaks.\n  - Next steps:\n    - Get three quotes\n- Garden\n  - Ben to mow it."
    assert found(text, "text", "subject") == [("Get three quotes", "Roof"), ("Ben to mow it.", "Garden")]


def test_a_table_gives_owner_day_and_state():
    table = "Action,Who,Due,Status\nPaint the door,Jo,3 May 2024,Done\nFix the gate,Al,,Open"
    assert found(table, "text", "owner", "state", name="log.csv") == [
        ("Paint the door", "Jo", "done"),
        ("Fix the gate", "Al", "open"),
    ]


def test_a_decision_record_takes_its_outcome_from_its_status():
    text = "# 4. Queues\n\n## Status\n\nProposed\n\n## Context\n\nWe use more.\n\n## Decision\n\nWe will use Redis."
    assert found(text, "text", "subject", "outcome") == [("We will use Redis.", "Queues", "proposed")]


def test_a_label_that_the_first_release_kept_as_a_note_still_heads_its_section():
    notes = [Note("Decisions"), Note("Fees stay at £30.", layout={"form": "item"}), Note("Actions"), Note("None")]
    assert [(each.boilerplate, len(each.found)) for each in read_files([("a.md", notes)])[0]] == [
        ("label", 0),
        ("", 1),
        ("label", 0),
        ("nothing", 0),
    ]
