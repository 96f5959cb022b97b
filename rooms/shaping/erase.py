"""Citations stay, so that an artifact still shows that a note beneath it is gone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from uuid import UUID

from django.db.models import Case, CharField, F, QuerySet, Value, When
from django.db.models.functions import Cast

from loomworks.record.erasure import Copy, Erasure, Sought, chunks
from loomworks.record.models import ERASED_MARK, Event, Text
from loomworks.record.replay import events_of
from rooms.manifestation.erase import erased_stems, renamed_groups
from rooms.manifestation.organising.words import stems
from rooms.shaping import events
from rooms.shaping.models import Block, Citation, Shape, ShapeType, Shaping

# The types whose headings are made from the notes' own words.
HEADED_BY_NOTES = ("handbook", "faq")
WORDLESS_KEY = Cast("id", CharField())  # The usual key is a digest.
NO_LONGER_A_ROW = Case(When(kind=Block.Kind.ROW, then=Value(Block.Kind.PARAGRAPH)), default=F("kind"))


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        erasure.changed[ShapeType].update(
            ShapeType.objects.filter(engagement=erasure.engagement).values_list("id", flat=True)
        )
    # Their events have digests of the words that have gone.
    sealed = {*erasure.changed[Shape], *erasure.changed[ShapeType], *erasure.changed[Shaping]}
    for chunk in chunks(erasure.changed[Block]):
        sealed.update(Block.objects.filter(id__in=chunk).values_list("shape", flat=True))
        Block.objects.filter(id__in=chunk, citations=None).exclude(origin=Block.Origin.PERSON).update(key=WORDLESS_KEY)
    for chunk in chunks(erasure.assertion_ids):
        cited = Citation.objects.filter(assertion__in=chunk)
        sealed.update(cited.values_list("shape", flat=True).distinct())
        _blank(Block.objects.filter(id__in=cited.values("block")))
    for chunk in chunks(sealed):
        for event in Event.objects.filter(subject_id__in=chunk):
            if event.engagement_id == erasure.engagement.id:
                erasure.text_ids.update(
                    UUID(id) for name, id in event.text_ids.items() if name in ("seal", "definition")
                )
    for type_id in erasure.changed[ShapeType]:  # A key is made from the name.
        ShapeType.objects.filter(id=type_id, built_in=False).update(key=f"type_{type_id.hex}")


def find_copies(sought: Sought) -> Iterator[Copy]:
    if not sought.assertion_ids:
        return
    shape_ids, block_ids = set(), set()
    for chunk in chunks(sought.assertion_ids):
        for shape_id, block_id in Citation.objects.filter(assertion__in=chunk).values_list("shape", "block"):
            shape_ids.add(shape_id)
            block_ids.add(block_id)
    headings = list(_headings_from_lost_words(sought, shape_ids))
    blanked = block_ids | {copy.id for copy in headings}
    yield from _edits_of(sought, blanked)
    yield from headings
    yield from (copy for copy in _group_names(sought) if copy.id not in blanked)


def _blank(blocks: QuerySet[Block]) -> None:
    blocks.update(text=ERASED_MARK, columns=[], cells=[], composed=[], kind=NO_LONGER_A_ROW, key=WORDLESS_KEY)


def _edits_of(sought: Sought, block_ids: set[UUID]) -> Iterator[Copy]:
    """What a person wrote in place of a block rewords the note beneath it."""
    blocks = set(map(str, block_ids))
    edits = (event for event in events_of(sought.engagement, events.EDITED) if event.data.get("block") in blocks)
    for chunk in chunks([id for event in edits for name, id in event.text_ids.items() if name != "seal"]):
        for text_id in Text.objects.filter(id__in=chunk).exclude(salt="").values_list("id", flat=True):
            yield Copy((Text, text_id), partial(_blank_text, text_id))


def _headings_from_lost_words(sought: Sought, shape_ids: set[UUID]) -> Iterator[Copy]:
    headed = Shape.objects.filter(engagement=sought.engagement, shape_type__key__in=HEADED_BY_NOTES)
    shapes = [shape for shape in headed if shape.id in shape_ids]
    erased = erased_stems(sought) if shapes else set()
    for shape in shapes:
        headings = list(shape.blocks.filter(kind=Block.Kind.HEADING).exclude(text=ERASED_MARK))
        lost = erased.intersection(stem for heading in headings for stem in stems(heading.text))
        columns = ("assertion", "version__text__body", "assertion__heading", "assertion__source__name")
        for note_id, text, above, name in shape.citations.values_list(*columns) if lost else ():
            if lost and note_id not in sought.assertion_ids:
                lost.difference_update(stems(" ".join([text, *above, name or ""])))
        for heading in headings:
            if lost.intersection(stems(heading.text)):
                yield Copy(
                    (Block, heading.id), partial(_blank_heading, heading.id), f"Draft {shape.address}", heading.text
                )


def _group_names(sought: Sought) -> Iterator[Copy]:
    renamed: dict[UUID, dict[str, str]] = defaultdict(dict)
    for old, group in renamed_groups(sought):
        if old != group.label:
            renamed[group.manifestation_id][old] = group.label
    for shape in Shape.objects.filter(engagement=sought.engagement) if renamed else ():
        labels = renamed.get(shape.manifestation_id, {})
        for block_id, text, cells in shape.blocks.values_list("id", "text", "cells") if labels else ():
            if _relabelled(text, cells, labels) != (text, cells):
                yield Copy((Block, block_id), partial(_relabel, block_id, labels), f"Draft {shape.address}", text)


def _relabelled(text: str, cells: list[str], labels: dict[str, str]) -> tuple[str, list[str]]:
    for old in [old for old in labels if old in text]:
        pattern = rf"^{re.escape(old)}(?=$|: )|(?<=Topic: ){re.escape(old)}(?=;)"
        text = re.sub(pattern, lambda found: labels[found[0]], text)
    return text, [labels.get(cell, cell) for cell in cells]


def _relabel(block_id: UUID, labels: dict[str, str], erasure: Erasure) -> None:
    for block in Block.objects.filter(id=block_id):
        block.text, block.cells = _relabelled(block.text, block.cells, labels)
        block.composed = []
        block.save(update_fields=["text", "cells", "composed"])
        erasure.changed[Block].add(block_id)


def _blank_heading(block_id: UUID, erasure: Erasure) -> None:
    _blank(Block.objects.filter(id=block_id))
    erasure.changed[Block].add(block_id)


def _blank_text(text_id: UUID, erasure: Erasure) -> None:
    erasure.text_ids.add(text_id)
