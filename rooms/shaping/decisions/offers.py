"""Taking up what a review offers: a note that was left out, or an edit that could not be carried."""

from uuid import UUID, uuid4

from loomworks.errors import NotFound
from rooms.manifestation.organising.material import Note
from rooms.memory.models import Assertion
from rooms.memory.succession import successors
from rooms.shaping.composing.edits import ADDED, INCLUDED
from rooms.shaping.composing.parts import row_text
from rooms.shaping.composing.statements import tidy
from rooms.shaping.decisions.editing import Kind, Seen, cite, editing, insert_block, record_edit, remember_composed
from rooms.shaping.models import Block, Shape
from rooms.shaping.selectors.offers import SetAside, left_out_of, readers_veil, set_aside_in
from rooms.shaping.selectors.places import row_for

ANNEX = "Also of note"


def include_note(seen: Seen, *, number: int) -> Block:
    """In its own words, with its subject and day: in the table of its kind, or else under a heading at the end."""
    with editing(seen) as shape:
        note = next((each.note for each in left_out_of(shape) if each.note.number == number), None)
        if note is None:
            raise NotFound(f"Note #{number} is not among those that were left out of {shape.address}.")
        subject, form = _subject_of(note, shape), dict[str, object](key=_key(INCLUDED), origin=Block.Origin.NOTES)
        if row := row_for(note, subject, shape):
            form |= {"columns": list(row.columns), "cells": list(row.cells), "text": row_text(row.columns, row.cells)}
            block = insert_block(shape, row.place, kind=Kind.ROW, **form)
        else:
            kind = Kind.CODE if note.form == "code" else Kind.ITEM
            block = insert_block(shape, _end_of_annex(shape), kind=kind, text=_quoted(note, subject), **form)
        cite(shape, block, [number])
        record_edit(shape, seen, "added", block, after=block.text)
    return block


def keep_edit(seen: Seen, *, edit_id: UUID) -> Block:
    """It then rests on its notes as they now stand."""
    with editing(seen) as shape:
        offer = _take(shape, edit_id)
        edit, beside = offer.edit, offer.beside
        if beside and offer.replaces:
            block, words = beside, {"before": beside.text}
            remember_composed(block)
            _reword(block, edit)
        else:
            form = {name: getattr(edit, name) for name in ("kind", "text", "level", "ordered", "columns", "cells")}
            block, words = insert_block(shape, beside.place + 1 if beside else 0, key=_key(ADDED), **form), {}
        block.origin, block.author = Block.Origin.PERSON, edit.author
        block.save()
        _cite_as_before(shape, block, edit)
        record_edit(shape, seen, "edited" if words else "added", block, after=block.text, **words)
    return block


def drop_edit(seen: Seen, *, edit_id: UUID) -> Shape:
    """It stays in the draft where it was made."""
    with editing(seen) as shape:
        _take(shape, edit_id)
        record_edit(shape, seen, "declined", None)
    return shape


def _key(start: str) -> str:
    return f"{start}{uuid4().hex}"[:40]


def _end_of_annex(shape: Shape) -> int:
    last = shape.blocks.filter(key__startswith=INCLUDED, moved=False).exclude(kind=Kind.ROW).order_by("place").last()
    if last is None:
        heading = {"kind": Kind.HEADING, "text": ANNEX, "level": 1, "origin": Block.Origin.SYSTEM}
        last = insert_block(shape, shape.block_count, key=_key(INCLUDED), **heading)
    return last.place + 1


def _subject_of(note: Note, shape: Shape) -> str:
    """One that another note lent would have to be cited, and one from a hidden heading must not be shown."""
    shown = readers_veil(shape).shown_heading(note.source_id, note.heading)
    return note.subject if any(note.subject in words for words in (note.text, *shown)) else ""


def _quoted(note: Note, subject: str) -> str:
    if note.form == "code":
        return note.text
    needs_it = subject and subject.casefold() not in note.text.casefold()
    day = f" ({note.day})" if note.day and str(note.day) not in note.text else ""
    return f"{subject}: {tidy(note.text)}{day}" if needs_it else f"{tidy(note.text)}{day}"


def _take(shape: Shape, edit_id: UUID) -> SetAside:
    if (offer := next((each for each in set_aside_in(shape) if each.edit.id == edit_id), None)) is None:
        raise NotFound(f"No such edit is waiting in {shape.address}.")
    shape.set_aside = [each for each in shape.set_aside if each["block"] != str(edit_id)]
    return offer


def _reword(block: Block, edit: Block) -> None:
    """A row stays a row of its table."""
    if block.kind != Kind.ROW:
        block.text, block.kind = edit.text, Kind.PARAGRAPH if block.kind == Kind.GAP else block.kind
        return
    written = dict(edit.named_cells)
    if edit.columns == block.columns:
        block.cells = edit.cells
    elif written and written.keys() <= set(block.columns):
        block.cells = [written.get(name, cell) for name, cell in block.named_cells]
    else:
        block.cells[block.cells.index(max(block.cells, key=len))] = edit.text
    block.text = row_text(tuple(block.columns), tuple(block.cells))


def _cite_as_before(shape: Shape, block: Block, edit: Block) -> None:
    """A withdrawn note stays beneath it, so that confirming asks about it and an erasure finds it."""
    last, cited = successors(shape.engagement), set(block.citations.values_list("assertion_id", flat=True))
    for old in edit.citations.all():
        pin = shape.manifestation.placements.filter(assertion=last.get(old.assertion_id, old.assertion_id)).first()
        if pin and shape.for_outside_reader and pin.assertion.is_internal:
            pin = None
        note: Assertion = pin.assertion if pin else old.assertion
        if note.id not in cited:
            cited.add(note.id)
            shape.citations.create(
                engagement=shape.engagement,
                block=block,
                assertion=note,
                version_id=pin.version_id if pin else old.version_id,
                display_number=note.display_number,
            )
