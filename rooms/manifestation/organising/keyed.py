"""Has the model regroup the notes, a piece at a time, and repairs its answer so that each is placed exactly once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from rooms.manifestation.organising.material import MAX_LABEL, Group, Note, runs
from rooms.manifestation.organising.vetting import is_supported, renamed

NOTES_IN_A_PIECE = 150
EXCERPT = 300
MOST_PIECES = 80
FAILURES_BEFORE_GIVING_UP = 2
MAX_RATIONALE = 500


class ProposedGroup(BaseModel):
    label: str
    rationale: str
    notes: list[int]


class Proposal(BaseModel):
    groups: list[ProposedGroup]


class Unusable(Exception):
    """The model failed or gave nothing to work with; the message says how."""


# Given the notes of one piece and the labels already in use.
Propose = Callable[[list[Note], list[str]], Proposal]


@dataclass
class Regrouped:
    groups: list[Group]
    used_model: bool
    notice: str


def regroup(groups: list[Group], propose: Propose, labels: tuple[str, ...] = ()) -> Regrouped:
    """`groups` is the keyless arrangement: it makes each piece coherent, and stands wherever the model fails."""
    merged: dict[str | int, Group] = {}
    failures: list[str] = []
    dropped = kept = asked = in_a_row = 0
    pieces = list(_pieces(groups))
    for piece in pieces:
        proposed: list[Group] = []
        left = piece
        if asked < MOST_PIECES and in_a_row < FAILURES_BEFORE_GIVING_UP:
            asked += 1
            in_use = [*labels, *(key for key in merged if isinstance(key, str))][-100:]
            try:
                proposed, left = repair(piece, propose([note for group in piece for note in group.notes], in_use))
                proposed = [g if g.label in in_use or is_supported(g.label, g.notes) else renamed(g) for g in proposed]
                dropped += sum(len(group.notes) for group in left)
                in_a_row = 0
            except Unusable as failure:
                failures.append(str(failure))
                in_a_row += 1
        kept += not proposed
        for group in proposed:
            if merged.setdefault(group.label, group) is not group:
                merged[group.label].notes += group.notes
        for group in left:
            merged[len(merged)] = group
    if kept == len(pieces):
        return Regrouped(groups, False, _notice(failures, 0, "The notes were") if pieces else "")
    return Regrouped(list(merged.values()), True, _notice(failures, dropped, "Some notes were" if kept else ""))


def repair(piece: list[Group], proposal: Proposal) -> tuple[list[Group], list[Group]]:
    """The model's groups without repeats or inventions, and what it left out, as it was grouped before."""
    # A list or a table moves whole, to wherever the first of its notes is sent.
    run_of = {note.number: run for group in piece for run in runs(group.notes) for note in run}
    placed: set[int] = set()
    proposed = []
    for group in proposal.groups:
        label = _printable(group.label)[:MAX_LABEL]
        notes: list[Note] = []
        for number in group.notes if label else ():
            if number in run_of and number not in placed:
                notes += run_of[number]
                placed.update(note.number for note in run_of[number])
        if notes:
            proposed.append(Group(label, notes, _printable(group.rationale)[:MAX_RATIONALE]))
    if len(placed) < len(run_of) / 2:
        raise Unusable("The model left out most of the notes.")
    left = [_with(group, [note for note in group.notes if note.number not in placed]) for group in piece]
    return proposed, [group for group in left if group.notes]


def _printable(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def _with(group: Group, notes: list[Note]) -> Group:
    return Group(group.label, notes, group.rationale, group.parents)


def _pieces(groups: list[Group]) -> Iterator[list[Group]]:
    piece: list[Group] = []
    size = 0
    for group in groups:
        for start in range(0, len(group.notes), NOTES_IN_A_PIECE):
            part = _with(group, group.notes[start : start + NOTES_IN_A_PIECE])
            if size + len(part.notes) > NOTES_IN_A_PIECE:
                yield piece
                piece, size = [], 0
            piece.append(part)
            size += len(part.notes)
    if piece:
        yield piece


def _notice(failures: list[str], dropped: int, keyless: str) -> str:
    parts = failures[:1]
    if keyless:
        parts.append(f"{keyless} organised without the model, by source, heading and topic.")
    if dropped:
        parts.append(f"The model left out {dropped} of the notes; they were placed by source, heading and topic.")
    return " ".join(parts)
