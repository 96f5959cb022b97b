"""How dated lines and register entries are set out. No column is mostly empty, and no line lacks its subject."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from loomworks.language.dates import long_date
from rooms.manifestation.organising.words import capitalised
from rooms.memory.readings.reader.subjects import topic_in
from rooms.memory.readings.vocabulary import Outcome
from rooms.shaping.composing.parts import Line, Piece, Present, piece_of, row_of
from rooms.shaping.composing.passages import names, word_count
from rooms.shaping.composing.presenting import as_written, with_date
from rooms.shaping.composing.registers import outcome_of
from rooms.shaping.composing.statements import whole_notes

NOTHING = "—"
LONGEST_MATTER = 8  # In words.
OPENING = 60  # Characters, within which a line says what was discussed.
_DISCUSSED = re.compile(
    r"\b(?:[Dd]iscuss(?:ed)?|[Rr]eviewed|considered|regarding|checked in on|Discussed:) "
    r"(?:the |an? |their |our |some )?"
    r"(?!(?:and|that|if|whether|how|wh\w+|with|it|this|at|in|by|to|for)\b)([^\W\d][^,;:()]{2,70}?)"
    r"(?=,? (?:and|but) (?:\w+ly )?(?:\w+ed|it|we|the \w+ \w+ed|then|will|began)\b|[,.;](?: |$)| \(| with )"
)


class Detail(NamedTuple):
    """A column, if most rows have it. Otherwise it joins the text of those that do."""

    name: str
    of: Callable[[Line], str]
    joined: str = ""


def matter_of(line: Line) -> str:
    """Its subject, or else what it says was discussed."""
    match = None if line.subject else _DISCUSSED.search(line.text)
    is_a_name = match and match.start() < OPENING and word_count(match[1]) <= LONGEST_MATTER and topic_in(match[1])
    return capitalised(match[1] if match and is_a_name and " how " not in match[1] else line.subject)


def _outcome(line: Line) -> str:
    return str(Outcome(outcome).label) if (outcome := outcome_of(line)) else ""


DAY = Detail("Date", lambda line: line.shown_date, "{text} ({cell})")
RAISED = DAY._replace(name="Raised")
SUBJECT = Detail("Subject", matter_of)
OUTCOME = Detail("Outcome", _outcome, "{text} ({cell})")
OWNER = Detail("Owner", lambda line: capitalised(line.entry.owner) if line.entry else "", "{text} (Owner: {cell})")


def due(today: date) -> Detail:
    def cell(line: Line) -> str:
        if not (line.entry and line.entry.due_on):
            return ""
        return long_date(line.entry.due_on) + (", overdue" if line.entry.is_overdue_on(today) else "")

    return Detail("Due", cell, "{text} (Due {cell})")


def with_subject(line: Line, known: str = "") -> str:
    """`known` is what the whole document is about."""
    if not line.subject or names(line.text, line.subject) or (known and names(known, line.subject)):
        return line.text
    return f"{line.subject}: {line.text}"


def as_register(
    before: tuple[Detail, ...],
    name: str,
    after: tuple[Detail, ...] = (),
    *,
    known: str = "",
    among: Sequence[Line] = (),
) -> Present:
    """`among` has the lines of several tables that are to have the same columns."""

    def present(lines: list[Line]) -> list[Piece]:
        left, right = ([each for each in side if _earns_a_column(each, among or lines)] for side in (before, after))
        others = [each for each in (*before, *after) if each not in (*left, *right)]
        columns = (*(each.name for each in left), name, *(each.name for each in right))
        pieces = []
        for line in lines:
            text = _text(line, left, others, known)
            cells = (*(e.of(line) or NOTHING for e in left), text, *(e.of(line) or NOTHING for e in right))
            pieces.append(row_of(columns, cells, line) if len(columns) > 1 else piece_of("item", text, line))
        return pieces

    return present


def _text(line: Line, shown: list[Detail], without_a_column: list[Detail], known: str) -> str:
    if line.entry and line.entry.owner and OWNER in shown:
        owner = re.escape(line.entry.owner)
        line = replace(
            line, text=capitalised(re.sub(rf"^(?:{owner}(?: \([^()]+\))?(?::| [-–]) |\({owner}\):? )", "", line.text))
        )
    text = line.text if SUBJECT in shown else with_subject(line, known)
    for each in without_a_column:
        cell = each.of(line)
        if each.joined and cell and cell.casefold() not in text.casefold() and cell != Outcome.AGREED.label:
            text = each.joined.format(text=text, cell=cell)
    return "\n".join((text, *line.remarks))


def _earns_a_column(detail: Detail, lines: Sequence[Line]) -> bool:
    cells = [cell for line in lines if (cell := detail.of(line))]
    if detail == SUBJECT:
        return len(set(cells)) > 1 and 2 * len(cells) > len(lines)
    if detail == OWNER:
        return 4 * len(cells) >= len(lines)
    return 2 * len(cells) > len(lines) and set(cells) != {Outcome.AGREED.label}


def as_entry_points(lines: list[Line], *, known: str = "", kind: str = "item") -> list[Piece]:
    """Each with its day after it. An owner and a due day are added where its own words do not give them."""
    pieces = []
    for line in lines:
        if line.excerpt and not line.by_model:
            pieces += _as_recorded(line)
            continue
        text, entry = with_subject(line, known), line.entry
        if entry and entry.owner and entry.owner not in text:
            text = f"{entry.owner}: {text}"
        remarks = list(line.remarks)
        if outcome_of(line) in (Outcome.PROPOSED, Outcome.SUPERSEDED) and not any("superseded" in r for r in remarks):
            remarks.insert(0, f"Status: {outcome_of(line)}.")
        if entry and entry.due_on and long_date(entry.due_on) not in text:
            remarks.append(f"Due {long_date(entry.due_on)}.")
        pieces.append(piece_of(kind, "\n".join((with_date(text, line), *remarks)), line))
    return pieces


def _as_recorded(line: Line) -> list[Piece]:
    """A decision record under its title, with its lists, tables and code as they were."""
    status = ", ".join(filter(None, (outcome_of(line), line.shown_date)))
    own = replace(line, notes=line.notes[:1], context=())
    return [
        piece_of("heading", f"{capitalised(line.subject or 'Decision')} ({status})", own, level=2),
        *as_written(whole_notes(line.excerpt)),
        *(piece_of("paragraph", remark, replace(line, notes=line.notes[:1])) for remark in line.remarks),
    ]
