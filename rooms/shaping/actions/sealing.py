"""Puts a draft's content under the record's chain."""

from collections.abc import Mapping
from typing import Any

from loomworks.accounts.actors import ActorRef
from loomworks.record.log import append_event, new_text
from loomworks.record.models import Event, Text
from loomworks.record.vocabulary import EventKind
from rooms.shaping.models import Block, Shape
from rooms.shaping.selectors.content import content_digest


def seal(
    shape: Shape, actor: ActorRef, kind: EventKind, data: Mapping[str, Any], texts: Mapping[str, Text] | None = None
) -> Event:
    """The caller holds the project's lock. The digest goes in a `Text`, so that an erasure can reach it."""
    shape.block_count = shape.blocks.count()
    shape.gap_count = shape.blocks.filter(kind=Block.Kind.GAP, removed=False).count()
    shape.note_count = shape.citations.filter(block__removed=False).values("assertion_id").distinct().count()
    shape.seal = digest = new_text(shape.engagement, content_digest(shape))
    event = append_event(
        engagement=shape.engagement,
        actor=actor,
        kind=kind,
        subject_id=shape.id,
        data={"number": shape.number, "version": shape.version, "gaps": shape.gap_count, **data},
        texts={"seal": digest, **(texts or {})},
    )
    shape.save()
    return event
