from io import BytesIO

from django.db import transaction
from django.urls import reverse

from loomworks.inference.gateway.calls import is_trusted
from loomworks.record.models import Text
from loomworks.record.verification import verify_engagement
from loomworks.record.visibility import viewing_as
from loomworks.teams.creation import create_engagement
from rooms.archive.decisions.importing import import_project
from rooms.archive.exporting import export_project
from rooms.memory.actions import NewNote
from rooms.memory.readings.decisions.entries import accept_suggestion, correct_entry, decline_suggestion
from rooms.memory.readings.decisions.notes import set_boilerplate
from rooms.memory.readings.jobs import queue_unread
from rooms.memory.readings.models import Entry, Reading
from rooms.memory.readings.selectors import LIVE, entries, mentions_of, suggestions, unread
from rooms.memory.registers.selectors import listed
from tests.archive.erasing import erase_note
from tests.support import acting, hold, run_jobs, save, signed_in, withdraw


def meeting(project, person, day, *texts, add=save):
    notes = add(project, person, *(NewNote(text, heading=[day]) for text in texts), source=f"{day}.md")
    run_jobs("read_notes")
    return notes


def test_a_carried_action_is_one_until_it_is_done(project, olga):
    meeting(project, olga, "2024-04-02", "Jo to renew the hall insurance by 30 April.")
    meeting(project, olga, "2024-03-05", "Jo to renew the hall insurance.", "Jo to renew the van insurance.")
    meeting(project, olga, "2024-05-07", "☒ Jo to renew the hall insurance", add=hold)
    hall, van = entries(project, "action")
    assert (hall.day.iso, str(hall.due_on), hall.state, len(mentions_of(hall))) == (
        "2024-03-05",
        "2024-04-30",
        "open",
        2,
    )
    meeting(project, olga, "2024-05-08", "☒ Jo to renew the hall insurance")
    meeting(project, olga, "2024-06-04", "Jo to renew the hall insurance.")
    assert [each.state for each in entries(project, "action")] == ["done", "open", "open"]
    assert van.carried_from is None


def test_a_later_note_only_suggests(project, olga):
    meeting(project, olga, "2024-04-02", "Ben has sent the contract to the caterer.", "The board rejected RFC 12.")
    meeting(project, olga, "2024-03-05", "Ben to send the contract to the caterer.", "The board accepted RFC 12.")
    meeting(project, olga, "2024-03-12", "Ben has not sent the contract to the caterer.")
    offered = {each.effect: each for each in suggestions(project)}
    assert (len(suggestions(project)), offered["finishes"].later.said_on) == (2, "2024-04-02")
    assert {each.state for each in entries(project)} == {"open", "standing"}
    by = {"engagement": project, "actor": acting(olga)}
    done = accept_suggestion(**by, suggestion_id=offered["finishes"].id)
    assert (done.state, done.ended_by) == ("done", offered["finishes"].later.assertion)
    assert decline_suggestion(**by, suggestion_id=offered["reverses"].id).state == "standing"
    assert not suggestions(project)
    assert verify_engagement(project).is_whole


def test_a_record_that_names_its_predecessor_supersedes_it(project, olga):
    for name, status, words in (("0001-a.md", "Accepted", "Redis"), ("0002-b.md", "Accepted. Supersedes ADR 1", "SQS")):
        notes = [
            NewNote(status, heading=[words, "Status"]),
            NewNote(f"We will use {words}.", heading=[words, "Decision"]),
        ]
        later = save(project, olga, *notes, source=name)[1]
    run_jobs("read_notes")
    assert [(each.state, each.ended_by) for each in entries(project)] == [
        ("superseded", later.assertion),
        ("standing", None),
    ]


def test_a_footer_in_many_files_is_boilerplate_until_a_person_says_not(project, olga):
    footers = [meeting(project, olga, f"2024-03-0{n}", "Recordings are on the shared drive.")[0] for n in range(1, 5)]
    set_boilerplate(
        engagement=project, actor=acting(olga), assertion_ids=[footers[0].assertion_id], is_boilerplate=False
    )
    assert list(Reading.objects.order_by("said_on").values_list("boilerplate", flat=True)) == ["", *["repeated"] * 3]
    assert verify_engagement(project).is_whole


def test_a_private_notes_reading_is_its_speakers(project, olga, carl):
    hold(project, olga, NewNote("Olga to ring the clinic.", private=True))
    run_jobs("read_notes")
    for person, count in ((olga, 1), (carl, 0)):
        with viewing_as(acting(person)):
            assert (entries(project, note_states=LIVE).count(), Reading.objects.count()) == (count, count)


def reassigned_and_done(project, person):
    meeting(project, person, "2024-03-05", "Ben to send the contract.")
    given = {"owner": "Zebedee", "state": "done"}
    return correct_entry(engagement=project, actor=acting(person), entry_id=entries(project).get().id, **given)


def test_corrections_travel_in_an_archive(olga):
    with transaction.atomic():
        elsewhere = create_engagement(name="Elsewhere", actor=acting(olga))
        reassigned_and_done(elsewhere, olga)
        export_project(engagement=elsewhere, to=(archive := BytesIO()))
        transaction.set_rollback(True)
    archive.seek(0)
    imported = import_project(archive=archive, actor=acting(olga))
    queue_unread()
    run_jobs("read_notes")
    assert [(each.owner, each.state, each.day.iso) for each in entries(imported)] == [("Zebedee", "done", "2024-03-05")]


def test_corrections_are_erased_with_their_note(project, olga):
    erase_note(reassigned_and_done(project, olga).version, olga)
    assert not (Entry.objects.exists() or Text.objects.filter(body="Zebedee").exists())
    assert verify_engagement(project).is_whole


def test_claude_must_quote(project, olga, fake_model, monkeypatch):
    monkeypatch.setattr("rooms.memory.readings.keyed.is_trusted", is_trusted)
    entry = {"kind": "decision", "subject": "", "outcome": "agreed", "reason": "", "owner": "", "due": ""}
    quoted = entry | {"note_number": 1, "quotation": "Blue it is, then.", "subject": "invented"}
    fake_model.reply({"entries": [quoted, entry | {"note_number": 2, "quotation": "We shall sell the hall."}]})
    meeting(project, olga, "2024-03-05", "Nobody liked the red. Blue it is, then.", "The hall has a new door.")
    assert [(each.text, each.subject, each.basis) for each in entries(project)] == [("Blue it is, then.", "", "claude")]
    assert len(fake_model.requests) == 1


def test_the_sweep_reads_what_no_job_was_queued_for(project, olga, settings):
    settings.JOBS_AFTER_HOLDING = settings.JOBS_AFTER_SAVING = []
    meeting(project, olga, "2024-03-05", "Ben to send the contract.")
    assert unread(project) == 1
    queue_unread()
    run_jobs("read_notes")
    assert (unread(project), entries(project).count()) == (0, 1)


def test_a_decision_told_again_in_its_file_is_one(project, olga):
    told = {
        "Summary": ["The board agreed to replace the boiler before winter."],
        "Heating": ["After a long debate the board agreed to replace the old boiler before winter, using reserves."],
        "Grounds": ["The board agreed to paint the north gate of the yard.", "The board rejected RFC 12."],
        "Decisions": ["Replace the boiler before winter.", "The board agreed to paint the south gate of the yard."],
    }
    notes = [NewNote(text, heading=["2024-03-05", part]) for part, texts in told.items() for text in texts]
    save(project, olga, *notes, source="march.md")
    meeting(project, olga, "2024-04-02", *told["Summary"])
    north, _, boiler, south, again = entries(project, "decision")
    assert (boiler.text, len(mentions_of(boiler)), again.day.iso) == (told["Decisions"][0], 3, "2024-04-02")
    assert "north" in north.text and "south" in south.text
    assert list(listed(project, "decision", q="reserves")) == [boiler]
    assert signed_in(olga).get(reverse("registers:decision", args=[project.id])).text.count("also in #") == 2
    withdraw(boiler.version, olga)
    queue_unread()
    run_jobs("read_notes")
    assert len(entries(project, "decision")) == 5
    assert listed(project, "decision", q="reserves").get().carried_from is None


def test_an_action_is_carried_though_its_verb_and_hyphens_change(project, olga):
    meeting(project, olga, "2024-03-05", "Jo to provide a check-list for the hall hire forms.")
    meeting(project, olga, "2024-03-12", "Jo to create a checklist for the hall hire forms.")
    meeting(project, olga, "2024-03-19", "Jo to review a checklist for the hall hire forms.")
    assert [len(mentions_of(each)) for each in entries(project, "action")] == [2, 1]
