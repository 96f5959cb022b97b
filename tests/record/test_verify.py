import io
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction

from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.jobs.models import Job
from loomworks.record.log import hash_body
from loomworks.record.models import ERASED_MARK, AgentSession, Event, Text
from loomworks.record.triggers import REFUSAL, expected_triggers, missing_triggers
from loomworks.record.verification import verify_engagement
from rooms.memory.actions import add_note
from rooms.memory.models import Assertion, AssertionVersion, Force, How, Source, State, VersionStatus
from tests.support import drop_triggers, hold, outside_agent, save, triggers_lifted

LONG_AGO = datetime(2001, 1, 1, tzinfo=UTC)


@pytest.fixture
def note(project, olga):
    (held,) = hold(project, olga, "The budget is 40000 euros.", source="Hearsay")
    save(project, olga, "The venue is Hall B.")
    return held


def held_event(note):
    return Event.objects.filter(engagement=note.engagement, position=note.position)


def rewrite_and_rehash(note):
    body = held_event(note).get().body.replace(Force.INFORMATIVE, Force.REQUIRED)
    held_event(note).update(body=body, hash=hash_body(body))


def remove(events):
    Job.objects.all().delete()
    events.delete()


def forge_a_commit(note):
    status = VersionStatus.objects.filter(version=note)
    status.update(state=State.COMMITTED, committed_by=note.author_person, committed_position=note.position)


# What somebody with the database in hand does -> how far past the note's own event `verify` points.
TAMPERINGS = {
    "event's content": (lambda note: held_event(note).update(body=held_event(note).get().body + " "), 0),
    "event's column": (lambda note: held_event(note).update(channel="api"), 0),
    "event rehashed": (rewrite_and_rehash, 1),
    "event removed": (lambda note: remove(held_event(note)), 0),
    "last events removed": (lambda note: remove(Event.objects.filter(position__gt=note.position)), 1),
    "text": (lambda note: Text.objects.filter(id=note.text_id).update(body="The budget is 90000 euros."), 0),
    "text blanked": (lambda note: Text.objects.filter(id=note.text_id).update(body=ERASED_MARK, salt=""), 0),
    "version": (lambda note: AssertionVersion.objects.filter(id=note.id).update(normative_force=Force.REQUIRED), 0),
    "state": (forge_a_commit, 0),
    "heading": (lambda note: Assertion.objects.filter(id=note.assertion_id).update(heading=["Rejected"]), 0),
    "source's name": (lambda note: Source.objects.update(name="Signed contract"), 0),
    "day it was saved": (
        lambda note: VersionStatus.objects.filter(state=State.COMMITTED).update(committed_at=LONG_AGO),
        2,
    ),
}


@pytest.mark.parametrize("what", TAMPERINGS)
def test_verify_names_the_first_bad_event(note, what):
    tamper, offset = TAMPERINGS[what]
    call_command("verify", stdout=io.StringIO())
    with triggers_lifted():
        tamper(note)
    with pytest.raises(CommandError, match=f"{note.engagement_id}: event {note.position + offset}:"):
        call_command("verify", stdout=io.StringIO())


def test_verify_prints_the_head_hash(project, note):
    call_command("verify", stdout=(printed := io.StringIO()))
    assert Engagement.objects.get(id=project.id).head_hash in printed.getvalue()


def test_a_membership_that_no_event_gave_is_noticed(project, otto):
    Membership.objects.create(engagement=project, person=otto, designation=Designation.OPERATOR)
    assert "no event accounts for membership" in str(verify_engagement(project).problem)


def test_an_agents_session_cannot_be_moved_to_somebody_else(project, olga, carl):
    note = add_note(engagement=project, actor=outside_agent(project, olga), content="Gates open at ten.", how=How.API)
    AgentSession.objects.update(responsible=carl)
    assert verify_engagement(project).problem.position == note.position


@pytest.mark.parametrize("model", [Event, AssertionVersion])
@pytest.mark.parametrize("statement", ["UPDATE {} SET id = id", "DELETE FROM {}", "special"])
def test_the_database_refuses_to_change_events_and_versions(note, model, statement):
    special = {"sqlite": "INSERT OR REPLACE INTO {0} SELECT * FROM {0}", "postgresql": "TRUNCATE {} CASCADE"}
    statement = special[connection.vendor] if statement == "special" else statement
    connection.check_constraints()
    with pytest.raises(DatabaseError, match=REFUSAL), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement.format(model._meta.db_table))


def test_verify_misses_no_trigger_and_migrating_puts_them_back(transactional_db):
    drop_triggers()
    with pytest.raises(CommandError) as refusal:
        call_command("verify", stdout=io.StringIO())
    assert expected_triggers() and all(name in str(refusal.value) for name in expected_triggers())
    call_command("migrate", verbosity=0)
    assert not missing_triggers()
