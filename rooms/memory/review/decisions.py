"""Deciding on a whole drop. Each names the position at which the person looked, and repeating one changes nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from loomworks.accounts.actors import ActorRef, require_person
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import deciding
from loomworks.record.pacing import paced
from loomworks.text import counted
from rooms.memory.conflicts.decisions import keep_both
from rooms.memory.decisions import commit_notes, discard_notes
from rooms.memory.models import AssertionVersion, State
from rooms.memory.readings.decisions.notes import set_boilerplate, set_note_day, set_source_day
from rooms.memory.review.selectors import Review, Versions, in_the_same_doubt
from rooms.memory.selectors import current_version, get_assertion, history, version_in
from rooms.memory.uploads.selectors import get_drop
from rooms.memory.uploads.waiting import in_drop, set_aside


@dataclass(frozen=True)
class DropResult:
    saved: int = 0
    dismissed: int = 0
    waiting: int = 0
    set_aside: int = 0

    @property
    def message(self) -> str:
        done = (
            f"Dismissed {counted(self.dismissed, 'note')}."
            if self.dismissed
            else f"Saved {counted(self.saved, 'note')}."
        )
        left = f" Still waiting for a decision: {counted(self.waiting, 'note')}." if self.waiting else ""
        return done + left + (f" Set aside as boilerplate: {self.set_aside:,}." if self.set_aside else "")


def confirm_drop(
    *, engagement: Engagement, actor: ActorRef, drop_id: UUID, position: int, keeping_both: bool = False
) -> DropResult:
    """Save all but the boilerplate. A note that seems to contradict another stays held, unless `keeping_both`."""
    review = _review(engagement, actor, drop_id, position)
    if review.is_reading:
        raise Conflict("These files are still being read. Look again in a moment.", code="still_reading")
    flagged = _decide(actor, review, review.flagged, keep_both) if keeping_both else 0
    saved = flagged + _decide(actor, review, review.rest, commit_notes)
    return _result(review, saved=saved)


def dismiss_drop(*, engagement: Engagement, actor: ActorRef, drop_id: UUID, position: int) -> DropResult:
    """With its boilerplate. A file's page can hold its notes again."""
    review = _review(engagement, actor, drop_id, position)
    parts = (review.waiting, review.set_aside.filter(position__lte=position))
    return _result(review, dismissed=sum(_decide(actor, review, part, discard_notes) for part in parts))


def restore_boilerplate(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, drop_id: UUID | None = None
) -> int:
    """Bring back a set-aside note and all that have its words, in one drop or in the project. They wait again."""
    with deciding(engagement=engagement, actor=actor):
        alike = set_aside([engagement]).filter(text__body=_held(engagement, assertion_id).content)
        if drop_id:
            alike = alike.filter(in_drop(get_drop(engagement=engagement, drop_id=drop_id)))
        ids = list(alike.values_list("assertion", flat=True))
        set_boilerplate(engagement=engagement, actor=actor, assertion_ids=ids, is_boilerplate=False)
    return len(ids)


def settle_day(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, said_on: str) -> None:
    """For the notes of its file that are in the same doubt as this one, or for all of a file that has no day."""
    with deciding(engagement=engagement, actor=actor):
        version = _held(engagement, assertion_id)
        source_id, reading = version.assertion.source_id, getattr(version, "reading", None)
        if source_id is None:
            raise Invalid("This note is not from a file. Set its own day.")
        if reading is None or (reading.day and reading.day.iso != said_on):
            raise Conflict("This note's day is not in question now. Look at it again.", code="stale_version")
        if reading.day:
            return
        same, whole_file = in_the_same_doubt(version) if reading.doubtful else ([], True)
        if whole_file:
            set_source_day(engagement=engagement, actor=actor, source_id=source_id, said_on=said_on)
            return
        for note_id in same:
            set_note_day(engagement=engagement, actor=actor, assertion_id=note_id, said_on=said_on)


def _held(engagement: Engagement, assertion_id: UUID) -> AssertionVersion:
    note = get_assertion(engagement=engagement, assertion_id=assertion_id)
    return version_in(history(note), State.HELD) or current_version(note)


def _review(engagement: Engagement, actor: ActorRef, drop_id: UUID, position: int) -> Review:
    with deciding(engagement=engagement, actor=actor):
        drop = get_drop(engagement=engagement, drop_id=drop_id)
        if position > drop.engagement.position:
            raise Conflict("The record has not come that far. Read the review again.", code="stale_version")
    return Review(drop, require_person(actor), position)


def _decide(actor: ActorRef, review: Review, versions: Versions, decide: Callable[..., object]) -> int:
    """In short transactions, so that thousands of notes keep nobody else waiting."""
    engagement, decided = review.drop.engagement, 0
    for ids in paced(list(versions.order_by("status__display_number").values_list("id", flat=True))):
        with deciding(engagement=engagement, actor=actor):
            still = versions.filter(id__in=ids).order_by("status__display_number")
            if items := list(still.values_list("assertion", "number")):
                decide(engagement=engagement, actor=actor, items=items)
                decided += len(items)
    return decided


def _result(review: Review, **done: int) -> DropResult:
    review.drop.engagement.refresh_from_db(fields=["position"])
    now = Review(review.drop, review.person, review.drop.engagement.position)
    return DropResult(**done, waiting=now.waiting.count(), set_aside=now.set_aside.count())
