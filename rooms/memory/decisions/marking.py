"""Decisions about a note that leave its words alone: whether it is internal, and when to look at it again."""

from datetime import date
from uuid import UUID

from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.language.words import content_terms
from loomworks.record.access import deciding
from loomworks.record.log import append_event
from loomworks.record.vocabulary import EventKind
from rooms.memory import events
from rooms.memory.actions import stale
from rooms.memory.inheritance import (
    FEWEST_TERMS,
    MOST_COMPARED,
    figure_pattern,
    inherit_figures,
    inherit_mark,
    own_words,
    restatements,
)
from rooms.memory.models import Assertion, AssertionVersion, Source, State
from rooms.memory.selectors import current_version, get_assertion, get_source, held_versions, versions_in


def mark_note(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, internal: bool) -> Assertion:
    with deciding(engagement=engagement, actor=actor):
        note = get_assertion(engagement=engagement, assertion_id=assertion_id)
        if note.internal != internal:
            _change(engagement, actor, note, events.MARKED, "internal", internal)
            _mark_the_same_fact(engagement, actor, note)
    return note


def _mark_the_same_fact(engagement: Engagement, actor: ActorRef, note: Assertion) -> None:
    """The mark goes on, or comes off, every note with the same words. It also goes on a restatement that is held."""
    words = current_version(note).content
    live = versions_in(engagement, State.HELD, State.COMMITTED).exclude(assertion=note)
    if len(content_terms(words)) >= FEWEST_TERMS:
        for twin in {version.assertion for version in live.filter(text__body=words)}:
            _change(engagement, actor, twin, events.MARKED, "internal", note.internal)
    if note.internal:
        # Notes of one source that differ only in their figures are separate facts.
        held = held_versions(engagement).exclude(assertion=note).exclude(layout__has_key="cells")
        others = list((held.exclude(assertion__source=note.source) if note.source else held).reverse()[:MOST_COMPARED])
        restated = restatements([version.content for version in others], of=[words])
        for version in others:
            if version.content in restated:
                inherit_mark(engagement=engagement, actor=actor, note=version.assertion, original=note)
        _mark_the_same_figure(engagement, actor, note)


def _mark_the_same_figure(engagement: Engagement, actor: ActorRef, note: Assertion) -> None:
    """Saved notes too: the budget was often confirmed before anybody thought of marking the minutes."""
    marked = current_version(note)
    if not (pattern := figure_pattern(own_words(marked.content, marked.layout))):
        return
    live = versions_in(engagement, State.HELD, State.COMMITTED).exclude(assertion=note)
    if note.source and "cells" in marked.layout:  # The other rows of its table are about other things.
        live = live.exclude(assertion__source=note.source, layout__has_key="cells")
    others = list(live.filter(text__body__regex=pattern).order_by("-position")[:MOST_COMPARED])
    inherit_figures(engagement=engagement, actor=actor, heirs=others, originals=[marked])


def mark_source(*, engagement: Engagement, actor: ActorRef, source_id: UUID, internal: bool) -> Source:
    with deciding(engagement=engagement, actor=actor):
        source = get_source(engagement=engagement, source_id=source_id)
        _change(engagement, actor, source, events.SOURCE_MARKED, "internal", internal)
        if internal:
            live = versions_in(engagement, State.HELD, State.COMMITTED).filter(text__body__regex="[0-9]")
            own = live.filter(assertion__source=source).order_by("-position")[:MOST_COMPARED]
            others = live.exclude(assertion__source=source).order_by("-position")[:MOST_COMPARED]
            inherit_figures(engagement=engagement, actor=actor, heirs=list(others), originals=own)
    return source


def set_review_date(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, review_by: date | None
) -> Assertion:
    with deciding(engagement=engagement, actor=actor):
        note = get_assertion(engagement=engagement, assertion_id=assertion_id)
        if review_by and current_version(note).state not in (State.HELD, State.COMMITTED):
            raise Conflict(f"Note {note} was dismissed or withdrawn, so there is nothing to review.", code="ended")
        _change(engagement, actor, note, events.REVIEW_SET, "review_by", review_by)
    return note


def keep_note(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int, review_by: date | None = None
) -> AssertionVersion:
    """The person has reviewed the standing version. Its date is cleared, or moved to `review_by`."""
    with deciding(engagement=engagement, actor=actor):
        standing = current_version(get_assertion(engagement=engagement, assertion_id=assertion_id))
        if standing.state != State.COMMITTED:
            raise Conflict(f"Note #{standing.display_number} is not saved, so it cannot be kept.", code="wrong_state")
        if standing.number != version:
            raise stale(standing, version)
        if review_by and review_by <= timezone.localdate():
            raise Invalid("The next review must be after today.")
        _change(engagement, actor, standing.assertion, events.KEPT, "review_by", review_by, version=version)
    return standing


def _change(
    engagement: Engagement,
    actor: ActorRef,
    row: Assertion | Source,
    kind: EventKind,
    column: str,
    value: object,
    **more: object,
) -> None:
    if getattr(row, column) == value:
        return
    setattr(row, column, value)
    row.save(update_fields=[column])
    if isinstance(row, Assertion):
        more["number"] = row.display_number
    append_event(engagement=engagement, actor=actor, kind=kind, subject_id=row.id, data={column: value, **more})
