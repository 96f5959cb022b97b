"""Asking for a check. None of this appends an event: the record is only read."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.db import transaction
from django.utils.crypto import salted_hmac
from redis import RedisError

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound, TooLarge
from loomworks.inference.comparison import model_is_coming, model_is_here
from loomworks.inference.gateway.calls import is_trusted
from loomworks.jobs.actions import enqueue
from loomworks.language.words import terms
from loomworks.ratelimits import check_rate
from loomworks.record.access import access_engagement
from loomworks.record.models import Event
from loomworks.text import clean_line, clean_text
from rooms.memory.checks.findings import find_standing
from rooms.memory.checks.models import UNDER_WAY, TextCheck
from rooms.memory.checks.reports import Report, with_notes
from rooms.memory.checks.selectors import JOB_KIND, checks_of, get_check, named_notes, report_of
from rooms.memory.checks.sentences import AT_ONCE, MOST_CHARACTERS, sentences_to_check
from rooms.memory.selectors import memory_position

MOST_NAMED_NOTES = 1_000
LARGEST_FILE = 10 * 2**20
PASSAGE_SECONDS = 3_600
MOST_UNDER_WAY = 3  # For each asker in a project.


def check_text(*, engagement: Engagement, actor: ActorRef, text: str, note_ids: Sequence[UUID] | None = None) -> Report:
    """A short text is checked now, and is not stored. Call it outside any transaction."""
    _admit(engagement, actor)
    sentences = sentences_to_check([clean_text(text, name="The text", limit=MOST_CHARACTERS)])
    notes = named_notes(engagement, note_ids)
    if note_ids is not None and len(notes or ()) < len(set(note_ids)):
        raise NotFound("Each of note_ids must be a saved note of this project.")
    if len(sentences) > AT_ONCE or model_is_coming():
        ids = None if note_ids is None else [str(each) for each in note_ids]
        return _queue(engagement, actor, sentences=sentences, note_ids=ids)
    findings = find_standing(engagement=engagement, person=actor.responsible, sentences=sentences, notes=notes)
    return Report(with_notes(engagement, sentences, findings), len(sentences))


def check_file(*, engagement: Engagement, actor: ActorRef, name: str, data: bytes) -> Report:
    """The worker reads it, as it does an upload. `data` need be no longer than one byte past the limit."""
    _admit(engagement, actor)
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"A file to check can be up to {LARGEST_FILE // 2**20} MB.")
    if not data:
        raise Invalid("The file is empty.", code="empty")
    return _queue(engagement, actor, name=clean_line(name, name="The file's name", limit=255), file=data)


def check_passage(*, engagement: Engagement, actor: ActorRef, text: str) -> Report:
    """For a text that a page shows again and again. Its findings, which hold no words, last until the notes change."""
    every = sentences_to_check([text]) if terms(text) else []
    sentences = every[:AT_ONCE]
    state = repr((engagement.id, memory_position(engagement), model_is_here(), is_trusted(), sentences))
    key = f"check:{salted_hmac('check', state, algorithm='sha256').hexdigest()}"
    if (findings := _remembered(key)) is None:
        findings = find_standing(engagement=engagement, person=actor.responsible, sentences=sentences)
        with suppress(RedisError):
            cache.set(key, findings, timeout=PASSAGE_SECONDS)
    remarks = [f"Only the first {AT_ONCE} sentences were checked."] if len(every) > AT_ONCE else []
    return Report(with_notes(engagement, sentences, findings), len(every), remarks=remarks)


def forget_check(*, engagement: Engagement, actor: ActorRef, check_id: UUID) -> None:
    """Also stops one that is under way."""
    get_check(engagement=engagement, actor=actor, check_id=check_id).delete()


def queue_job(check: TextCheck) -> None:
    """The job has no label, so no page lists it. Its cause is the asker's own last act, such as joining."""
    events = Event.objects.filter(engagement_id=check.engagement_id, responsible__isnull=False).order_by("-position")
    cause = events.filter(responsible=check.person).first() or events[0]
    enqueue(kind=JOB_KIND, cause=cause, label="", subject_id=check.id)


def _remembered(key: str) -> Any:
    try:
        return cache.get(key)
    except RedisError:
        return None


def _admit(engagement: Engagement, actor: ActorRef) -> None:
    access_engagement(actor=actor, engagement_id=engagement.id)
    check_rate("chat", actor.id)


@transaction.atomic
def _queue(engagement: Engagement, actor: ActorRef, **columns: Any) -> Report:
    if checks_of(engagement=engagement, actor=actor).filter(state__in=UNDER_WAY).count() >= MOST_UNDER_WAY:
        raise Conflict(f"{MOST_UNDER_WAY} of your texts are being checked. Wait for one, or delete it.", code="busy")
    check = TextCheck(engagement=engagement, asker_id=actor.id, person=actor.responsible, **columns)
    if model_is_coming():
        check.state = TextCheck.State.WAITING
    check.save(force_insert=True)
    if check.state == TextCheck.State.CHECKING:
        queue_job(check)
    return report_of(check)
