import hashlib
import json
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorKind, ActorRef, Channel, as_companion, as_person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden
from loomworks.record.log import FORMAT_VERSION, append_event
from loomworks.record.models import Event
from loomworks.record.verification import verify_engagement
from loomworks.record.vocabulary import EVENT_KINDS
from rooms.memory import events
from tests.support import acting, at_once, hold, outside_agent, save


def test_each_event_hashes_its_stored_text_and_names_the_one_before(project, olga):
    save(project, olga, "The venue is Hall B.")
    previous = ""
    for position, event in enumerate(Event.objects.filter(engagement=project).order_by("position"), 1):
        content = json.loads(event.body)
        assert (content["position"], content["previous"], content["format"]) == (position, previous, FORMAT_VERSION)
        previous = hashlib.sha256(event.body.encode()).hexdigest()
    assert Engagement.objects.get(id=project.id).head_hash == previous


def test_an_event_holds_a_salted_digest_and_never_the_words(project, olga):
    first, second = hold(project, olga, "The gate code is 4471.", "The gate code is 4471.")
    assert first.text.digest != second.text.digest
    assert not Event.objects.filter(body__contains="gate code").exists()
    assert not Event.objects.filter(body__contains=project.name).exists()


def test_the_log_itself_refuses_every_decision_that_is_not_a_persons(project, olga):
    others = [outside_agent(project, olga), as_companion(olga), as_person(olga, Channel.API, may_decide=False)]
    decisions = [kind for kind in EVENT_KINDS.values() if kind.human_only]
    assert {events.COMMITTED, events.DISCARDED, events.RETRACTED} <= set(decisions)
    for actor in others:
        for kind in decisions:
            with pytest.raises(Forbidden):
                append_event(engagement=project, actor=actor, kind=kind, subject_id=uuid4())


def test_an_agent_needs_a_session_and_everyone_a_responsible_person(olga):
    with pytest.raises(ValueError, match="session"):
        ActorRef(kind=ActorKind.AGENT, id=uuid4(), channel=Channel.API, person=olga)
    with pytest.raises(ValueError, match="responsible"):
        ActorRef(kind=ActorKind.COMPANION, id=uuid4(), channel=Channel.CHAT, person=None)


@pytest.mark.parametrize("gap", [{"actor_kind": "agent"}, {"actor_kind": "companion", "responsible_id": None}])
def test_the_database_refuses_an_act_that_nobody_answers_for(project, gap):
    row = Event.objects.filter(engagement=project).values().first() | {"id": uuid4(), "position": 999}
    with pytest.raises(IntegrityError), transaction.atomic():
        Event.objects.create(**row | gap)
    Event.objects.create(**row)


def test_time_never_runs_backwards_along_the_chain(project, olga):
    ahead = timezone.now() + timedelta(minutes=5)
    Engagement.objects.filter(id=project.id).update(last_event_at=ahead)
    assert hold(project, olga, "Written on a machine whose clock is behind.")[0].created_at == ahead


def test_the_record_is_written_only_inside_a_transaction(transactional_db, project, olga):
    with pytest.raises(RuntimeError, match="transaction"):
        append_event(engagement=project, actor=acting(olga), kind=events.HELD, subject_id=uuid4())


def test_writers_at_once_get_consecutive_positions(transactional_db, project, olga):
    before = Event.objects.filter(engagement=project).count()

    def write():
        return [save(Engagement.objects.get(id=project.id), olga, f"Stall {n}.")[0].display_number for n in range(5)]

    assert sorted(number for numbers in at_once(*[write] * 6) for number in numbers) == list(range(1, 31))
    verdict = verify_engagement(project)
    assert (verdict.problem, verdict.position) == (None, before + 60)
