import re
from uuid import UUID, uuid4

from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK, Text
from loomworks.record.replay import events_of
from rooms.manifestation.erase import renamed_groups
from rooms.manifestation.organising.words import stems
from rooms.memory.models import Assertion
from rooms.shaping import events
from rooms.shaping.models import Block, Citation, Shape, ShapeType, Shaping
from rooms.shaping.selectors.recipes import definition_of

WITH_TEXTS = (
    *(events.TYPE_DECLARED, events.SHAPING_SAVED, events.REQUESTED, events.PRODUCED),
    *(events.EDITED, events.CONFIRMED, events.RETIRED),
)
# The types whose headings are made from the notes' own words.
HEADED_BY_NOTES = ("handbook", "faq")
JSON_ESCAPE = re.compile(r'\\(?:(["\\])|[nrt])')
BLANK = {"text": ERASED_MARK, "columns": [], "cells": []}


def erase(erasure: Erasure) -> None:
    """Citations stay, so that an artifact still shows that a note beneath it is gone."""
    if erasure.everything:
        _everything(erasure)
        return
    changed, blanked = _blocks(erasure)
    for shape in Shape.objects.filter(engagement=erasure.engagement):
        if erasure.appears_in(shape.title) or erasure.appears_in(shape.notice):
            shape.title, shape.notice = (ERASED_MARK if erasure.appears_in(shape.title) else shape.title), ""
            shape.save()
            changed.add(shape.id)
    changed |= _recipes(erasure)
    _texts(erasure, changed, {str(block_id) for block_id in blanked})


def _everything(erasure: Erasure) -> None:
    own = {"engagement": erasure.engagement}
    Block.objects.filter(**own, kind=Block.Kind.ROW).update(kind=Block.Kind.PARAGRAPH)
    Block.objects.filter(**own).update(**BLANK, key="")
    Shape.objects.filter(**own).update(title=ERASED_MARK, notice="")
    for recipe in _all_recipes(erasure):
        _blank_recipe(recipe)


def _blocks(erasure: Erasure) -> tuple[set[UUID], set[UUID]]:
    """The drafts that changed, and the blocks that were blanked."""
    cited = Citation.objects.filter(assertion_id__in=erasure.assertion_ids)
    blanked = set(cited.values_list("block_id", flat=True))
    headed = cited.filter(shape__shape_type__key__in=HEADED_BY_NOTES).values_list("shape_id", flat=True)
    lost_words = {shape_id: _words_lost(shape_id, erasure) for shape_id in set(headed)}
    labels = {old: group.label for old, group in renamed_groups(erasure) if old != group.label}
    label = re.compile(
        "|".join(rf"^{re.escape(old)}(?=$|: )|(?<=Topic: ){re.escape(old)}(?=;)" for old in labels) or "(?!)"
    )
    changed = set()
    # Read whole before writing: SQLite gives no stable view of a table that changes under a cursor.
    for block in list(Block.objects.filter(engagement=erasure.engagement)):
        text, cells = label.sub(lambda match: labels[match[0]], block.text), [labels.get(c, c) for c in block.cells]
        from_lost_words = block.kind == Block.Kind.HEADING and lost_words.get(block.shape_id, set()) & set(stems(text))
        if block.id in blanked or from_lost_words or erasure.appears_in(block.text):
            kind = Block.Kind.PARAGRAPH if block.kind == Block.Kind.ROW else block.kind
            Block.objects.filter(id=block.id).update(**BLANK, kind=kind, key=uuid4().hex)
            blanked.add(block.id)
        elif (text, cells) != (block.text, block.cells):
            Block.objects.filter(id=block.id).update(text=text, cells=cells, key=uuid4().hex)
        else:
            continue
        changed.add(block.shape_id)
    return changed, blanked


def _words_lost(shape_id: UUID, erasure: Erasure) -> set[str]:
    """The erased notes' words that no other note of this draft has."""
    headings = Assertion.objects.filter(id__in=erasure.assertion_ids).values_list("heading", "source__name")
    lost = set(stems(" ".join([*erasure.passages, *(" ".join([*heading, name or ""]) for heading, name in headings)])))
    others = Citation.objects.filter(shape_id=shape_id).exclude(assertion_id__in=erasure.assertion_ids)
    for text, heading, name in others.values_list(
        "version__text__body", "assertion__heading", "assertion__source__name"
    ):
        lost.difference_update(stems(" ".join([text, *heading, name or ""])))
    return lost


def _all_recipes(erasure: Erasure) -> list[ShapeType | Shaping]:
    own = {"engagement": erasure.engagement}
    return [*ShapeType.objects.filter(**own), *Shaping.objects.filter(**own)]


def _recipes(erasure: Erasure) -> set[UUID]:
    quoting = [recipe for recipe in _all_recipes(erasure) if _quotes(erasure, definition_of(recipe))]
    for recipe in quoting:
        _blank_recipe(recipe)
    return {recipe.id for recipe in quoting}


def _blank_recipe(recipe: ShapeType | Shaping) -> None:
    recipe.name, recipe.selection = ERASED_MARK, {}
    if isinstance(recipe, ShapeType):
        recipe.description, recipe.reader, recipe.sections = "", "", []
        recipe.key = recipe.key if recipe.built_in else f"type_{recipe.id.hex}"
    else:
        recipe.title = recipe.instructions = ""
    recipe.save()


def _quotes(erasure: Erasure, text: str) -> bool:
    return erasure.appears_in(text) or erasure.appears_in(JSON_ESCAPE.sub(lambda found: found[1] or " ", text))


def _texts(erasure: Erasure, changed: set[UUID], blanked: set[str]) -> None:
    unread = []
    for event in events_of(erasure.engagement, *WITH_TEXTS):
        for name, text_id in event.text_ids.items():
            is_digest = name in ("seal", "definition") and event.subject_id in changed
            if is_digest or event.data.get("block") in blanked:
                erasure.text_ids.add(UUID(text_id))
            elif name != "seal":
                unread.append(text_id)
    for start in range(0, len(unread), 500):
        texts = Text.objects.filter(id__in=unread[start : start + 500])
        erasure.text_ids.update(text.id for text in texts if _quotes(erasure, text.body))
