"""Internal notes in a draft, and the draft without them."""

import re
from dataclasses import replace
from uuid import UUID

from django.db.models import Q, QuerySet

from rooms.manifestation.organising.material import Group
from rooms.manifestation.organising.themes import GENERAL
from rooms.manifestation.selectors.material import arrangement_of
from rooms.memory.models import Assertion
from rooms.shaping.composing.veil import Veil, veil_over
from rooms.shaping.models import Citation, Shape
from rooms.shaping.selectors import INTERNAL, live_citations
from rooms.shaping.selectors.content import Part

# Besides in front of it, a line names a heading in these two ways.
_NAMED = re.compile(r"(?<=superseded) by “([^”]{1,200})”| \(Owner: ([^()]{1,200})\)")


def internal_citations(shape: Shape) -> QuerySet[Citation]:
    return live_citations().filter(INTERNAL, shape=shape)


def internal_notes_in(shape: Shape) -> list[int]:
    """The numbers of the internal notes that its reader would meet."""
    return list(
        internal_citations(shape).order_by("display_number").values_list("display_number", flat=True).distinct()
    )


def veil_of(shape: Shape, groups: list[Group] | None = None) -> Veil:
    """By today's marks. `groups` is the snapshot's arrangement, if the caller has read it."""
    marked = Assertion.objects.filter(Q(internal=True) | Q(source__internal=True), engagement=shape.engagement_id)
    places = {(source_id, tuple(heading)) for source_id, heading in marked.values_list("source_id", "heading")}
    if not places:
        return Veil()
    return veil_over(arrangement_of(shape.manifestation) if groups is None else groups, places)


def public_parts(parts: list[Part], veil: Veil) -> list[Part]:
    """Without whatever rests on an internal note, a heading that this leaves empty, or a name that gives one away."""
    if not (veil.notes or veil.telling):
        return parts
    hidden = {note.id for note in veil.notes}
    shown = [_public(part, veil, hidden) for part in parts]
    kept = []
    for at, (part, public) in enumerate(zip(parts, shown, strict=True)):
        if public and part.kind == "heading":
            section = [below for below in _section(parts, at) if parts[below].kind != "heading"]
            left = [each for below in section if (each := shown[below])]
            if section and not left:
                continue
            if veil.gives_away(part.text, (row.text for each in left for row in each.rows or [each])):
                public = replace(public, text=GENERAL)
        if public:
            kept.append(public)
    return kept


def _section(parts: list[Part], at: int) -> range:
    level = parts[at].level
    ends = (end for end in range(at + 1, len(parts)) if parts[end].kind == "heading" and parts[end].level <= level)
    return range(at + 1, next(ends, len(parts)))


def _public(part: Part, veil: Veil, hidden: set[UUID]) -> Part | None:
    if part.kind == "table":
        return _public_table(part, veil, hidden)
    notes = [note for note in part.notes if note.assertion_id not in hidden]
    if len(notes) < len(part.notes) and part.text not in veil.public_lead_ins:
        return None
    # A line taken from under its heading carries that heading: in front of it, or in a cell.
    said = [veil.public_texts.get(note.assertion_id, "") for note in notes]
    return replace(
        part,
        notes=notes,
        text=part.text if part.kind == "heading" else _unveiled(part.text, veil, said),
        cells=tuple("—" if _is_hidden(cell, veil, said) else _unveiled(cell, veil, said) for cell in part.cells),
    )


def _is_hidden(name: str, veil: Veil, said: list[str]) -> bool:
    """A subject is part of a heading, such as "Falcon" in "4. Falcon"."""
    is_a_heading = any(name in heading[-1] for _, heading in veil.places if heading)
    return name in veil.labels or (is_a_heading and veil.gives_away(name, said))


def _unveiled(text: str, veil: Veil, said: list[str]) -> str:
    topic, colon, rest = text.partition(": ")
    text = _unveiled(rest, veil, said) if colon and _is_hidden(topic, veil, said) else text
    return _NAMED.sub(lambda found: "" if _is_hidden(found[1] or found[2], veil, said) else found[0], text)


def _public_table(table: Part, veil: Veil, hidden: set[UUID]) -> Part | None:
    rows = [public for row in table.rows if (public := _public(row, veil, hidden))]
    # A column may have been there for an internal row alone.
    used = [at for at in range(len(table.columns)) if any(row.cells[at] for row in rows)]
    columns = tuple(table.columns[at] for at in used)
    rows = [replace(row, columns=columns, cells=tuple(row.cells[at] for at in used)) for row in rows]
    return replace(table, columns=columns, rows=rows) if rows else None
