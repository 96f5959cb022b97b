"""Carries people's edits into a fresh draft. One that collides with a change is set aside, for a person to decide."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from uuid import UUID

from rooms.shaping.composing.corrections import Correction, merged, with_spaces
from rooms.shaping.composing.parts import Piece, row_text
from rooms.shaping.composing.statements import tidy
from rooms.shaping.composing.twins import find_twins

# The start of the key of a block that a person added, and of one in which they put a note that had been left out.
ADDED = "added-"
INCLUDED = f"{ADDED}note-"
# A row's cells with the names of their columns. Any other block has one, with no name.
Wording = list[tuple[str, str]]


@dataclass
class Earlier:
    """The draft that is followed."""

    pieces: list[Piece]
    # By key, what each block said before a person rewrote it.
    composed: Mapping[str, Wording] = field(default_factory=dict)
    # By the version that a block cites, where a note that the fresh draft may use has taken its place.
    corrections: Mapping[UUID, Correction] = field(default_factory=dict)


@dataclass
class Carried:
    pieces: list[Piece] = field(default_factory=list)
    kept: int = 0
    composed: dict[str, Wording] = field(default_factory=dict)
    # For each earlier key, the key of the block that is now in its place, or else of the nearest above.
    places: dict[str, tuple[str, bool]] = field(default_factory=dict)
    set_aside: list[str] = field(default_factory=list)


def wording_of(kind: str, text: str, columns: tuple[str, ...], cells: tuple[str, ...]) -> Wording:
    return list(zip(columns, cells, strict=True)) if kind == "row" else [("", text)]


def carry_edits(earlier: Earlier, fresh: list[Piece], usable: set[UUID]) -> Carried:
    """`usable` holds the note versions that the fresh draft may rest on."""
    twins = find_twins([_as_composed(each, earlier) for each in earlier.pieces if not _is_added(each)], fresh)
    cited = {version for piece in fresh for version in piece.version_ids}
    carried = Carried()
    result: list[Piece | None] = list(fresh)
    inserted: dict[int, list[Piece]] = defaultdict(list)
    anchor, above = -1, ""
    for old in earlier.pieces:
        at = twins.get(old.key)
        twin = None if at is None else fresh[at]
        piece = _own(old, earlier, usable, cited) if _is_added(old) else _rewritten(old, twin, earlier, usable)
        if piece and twin:
            carried.composed[piece.key] = _wording(twin)
        elif not piece and old.origin == "person" and not old.removed:
            carried.set_aside.append(old.key)
        if twin and not piece and (old.moved or old.removed):
            # Under other notes, whether it is still the block that was removed is for `keep_removed` to say.
            piece = replace(twin, moved=old.moved, removed=old.removed and _on_the_same_notes(old, twin))
        carried.kept += bool(piece and (piece.origin == "person" or piece.moved or piece.removed or _is_added(piece)))
        if piece and (at is None or old.moved):
            inserted[anchor].append(piece)
            if at is not None:
                result[at] = None
        elif at is not None:
            result[at], anchor = piece or twin, at
        successor = piece or twin
        above = successor.key if successor else above
        carried.places[old.key] = (above, successor is not None)
    placed = (each for at, piece in enumerate(result) for each in (piece, *inserted.get(at, ())) if each)
    carried.pieces = [*inserted[-1], *placed]
    return carried


def _is_added(piece: Piece) -> bool:
    return piece.key.startswith(ADDED)


def _wording(piece: Piece) -> Wording:
    return wording_of(piece.kind, piece.text, piece.columns, piece.cells)


def _on_the_same_notes(old: Piece, twin: Piece) -> bool:
    return old.key == twin.key or (bool(old.version_ids) and set(old.version_ids) == set(twin.version_ids))


def _standing(piece: Piece, earlier: Earlier) -> tuple[UUID, ...]:
    corrections = earlier.corrections
    return tuple((each in corrections and corrections[each].version_id) or each for each in piece.version_ids)


def _as_composed(piece: Piece, earlier: Earlier) -> Piece:
    text = piece.text
    if wording := earlier.composed.get(piece.key):
        text = row_text(*zip(*wording, strict=True)) if piece.kind == "row" else wording[0][1]
    return replace(piece, text=text, version_ids=_standing(piece, earlier))


def _own(old: Piece, earlier: Earlier, usable: set[UUID], cited: set[UUID]) -> Piece | None:
    """A block that a person added. One that only quotes a note follows it, until the draft has that note anyway."""
    if old.origin == "person" or not old.version_ids:
        return old if usable.issuperset(old.version_ids) else None
    versions, correction = _standing(old, earlier), earlier.corrections.get(old.version_ids[0])
    if not usable.issuperset(versions) or cited.issuperset(versions):
        return None
    if correction is None:
        return old
    before, after = (text if old.kind == "code" else tidy(text) for text in (correction.old, correction.new))
    if old.kind == "row":
        longest = max(old.cells, key=len)
        at = next((at for at, cell in enumerate(old.cells) if before in cell), old.cells.index(longest))
        cell = old.cells[at].replace(before, after, 1) if before in old.cells[at] else after
        cells = (*old.cells[:at], cell, *old.cells[at + 1 :])
        return replace(old, text=row_text(old.columns, cells), cells=cells, version_ids=versions)
    return replace(old, text=old.text.replace(before, after, 1) if before in old.text else after, version_ids=versions)


def _rewritten(old: Piece, twin: Piece | None, earlier: Earlier, usable: set[UUID]) -> Piece | None:
    """The fresh block with a person's rewording of the old one, if the two agree."""
    versions = _standing(old, earlier)
    if twin is None or old.origin != "person" or not usable.issuperset(versions):
        return None
    corrections = [earlier.corrections[each] for each in old.version_ids if each in earlier.corrections]
    wording = _combined(earlier.composed.get(old.key), _wording(old), _wording(twin))
    if wording is None:
        # The model words the same notes differently each time, and that is no news.
        is_reworded = twin.origin == "model" or old.key not in earlier.composed
        if corrections or not (is_reworded and _on_the_same_notes(old, twin)):
            return None
        return replace(old, key=twin.key)
    theirs = {sentence.strip() for _, text in _wording(twin) for sentence in with_spaces(text)}
    own = [sentence for _, text in wording for sentence in with_spaces(text) if sentence.strip() not in theirs]
    if any(correction.touches(sentence) for correction in corrections for sentence in own):
        return None
    cells = tuple(text for _, text in wording) if twin.kind == "row" else ()
    return replace(
        twin,
        kind=old.kind if twin.kind == "gap" else twin.kind,
        text=row_text(twin.columns, cells) if cells else wording[0][1],
        cells=cells,
        version_ids=versions if old.key == twin.key else tuple(dict.fromkeys((*twin.version_ids, *versions))),
        origin=old.origin,
        author_id=old.author_id,
        moved=old.moved,
        removed=old.removed,
    )


def _combined(composed: Wording | None, edited: Wording, fresh: Wording) -> Wording | None:
    """Cell by cell, in the fresh block's columns, so that a row stays in its table."""
    if composed is None or len(composed) != len(edited):
        return None
    if [name for name, _ in composed] == [name for name, _ in fresh]:
        triples = [
            (name, base, mine, new) for (name, base), (_, mine), (_, new) in zip(composed, edited, fresh, strict=True)
        ]
    else:
        before, after, now = dict(composed), dict(edited), dict(fresh)
        if any(before[name] != after.get(name) for name in before.keys() - now.keys()):
            return None
        triples = [(name, before.get(name, ""), after.get(name, ""), new) for name, new in fresh]
    cells = [(name, merged(base, mine, new)) for name, base, mine, new in triples]
    whole = [(name, text) for name, text in cells if text is not None]
    return whole if len(whole) == len(cells) else None
