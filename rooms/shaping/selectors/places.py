"""Where in a draft's tables a note that was left out belongs."""

from dataclasses import dataclass
from datetime import date

from loomworks.language.dates import named_dates
from rooms.manifestation.organising.material import Note
from rooms.manifestation.organising.words import capitalised
from rooms.memory.readings.models import Entry
from rooms.memory.readings.selectors import IN_ORDER
from rooms.memory.readings.vocabulary import EntryState, Kind, Outcome
from rooms.shaping.composing.entry_forms import DAY, NOTHING, OUTCOME, OWNER, RAISED, SUBJECT
from rooms.shaping.composing.statements import tidy
from rooms.shaping.composing.timeline import EVENT, STAGE
from rooms.shaping.models import Block, Shape

# A table is known by the column that holds its notes' words.
COLUMN_OF: dict[str, str] = {
    Kind.DECISION: "Decision",
    Kind.ACTION: "Action",
    Kind.RISK: "Risk",
    Kind.QUESTION: "Question",
    "": "Update",
}
OF_ANY_KIND = (EVENT, "What happened")


@dataclass(frozen=True)
class NewRow:
    place: int
    columns: tuple[str, ...]
    cells: tuple[str, ...]


def row_for(note: Note, subject: str, shape: Shape) -> NewRow | None:
    """In the table of its kind, in order of day. `subject` is one that the draft's reader may see."""
    if note.day is None or note.form == "code":
        return None
    entries = Entry.objects.filter(version=note.version_id, state__in=(EntryState.OPEN, EntryState.STANDING))
    rows = [row for row in shape.blocks.filter(kind=Block.Kind.ROW, removed=False).order_by("place") if _day_of(row)]
    own_entries: list[Entry | None] = [*entries.order_by(*IN_ORDER)]
    for entry in own_entries or [None]:
        for name in (COLUMN_OF[entry.kind if entry else ""], *OF_ANY_KIND):
            if own := [row for row in rows if name in row.columns]:
                place, columns = _place_among(own, note.day.first)
                cells = _details(note, entry, subject) | {name: _words(note, subject, columns)}
                return NewRow(place, columns, tuple(cells.get(column) or NOTHING for column in columns))
    return None


def _day_of(row: Block) -> date | None:
    cells = dict(row.named_cells)
    named = next(iter(named_dates(cells.get(DAY.name) or cells.get(RAISED.name, ""))), None)
    return named.days(default_year=named.year)[0] if named and named.year else None


def _place_among(rows: list[Block], day: date) -> tuple[int, tuple[str, ...]]:
    """Actions are not in order of day, and those that are merely open come last. A log has a table for each year."""
    if COLUMN_OF[Kind.ACTION] in rows[-1].columns:
        return rows[-1].place + 1, tuple(rows[-1].columns)
    dated = [(own, row) for row in rows if (own := _day_of(row))]
    dated = [(own, row) for own, row in dated if own.year == day.year] or dated
    if earlier := [row for own, row in dated if own <= day]:
        last = max(reversed(earlier), key=lambda row: _day_of(row) or day)
        return last.place + 1, tuple(last.columns)
    return dated[0][1].place, tuple(dated[0][1].columns)


def _details(note: Note, entry: Entry | None, subject: str) -> dict[str, str]:
    """Only what the note itself says: an owner may have come from a later one, which is not cited."""
    outcome = str(Outcome(entry.outcome).label) if entry and entry.outcome else ""
    return {
        DAY.name: str(note.day),
        RAISED.name: str(note.day),
        SUBJECT.name: capitalised(subject),
        OUTCOME.name: outcome,
        STAGE.name: outcome or (str(Kind(entry.kind).label) if entry else "Noted"),
        OWNER.name: capitalised(entry.owner) if entry and entry.owner in note.text else "",
    }


def _words(note: Note, subject: str, columns: tuple[str, ...]) -> str:
    needs_it = subject and SUBJECT.name not in columns and subject.casefold() not in note.text.casefold()
    return f"{subject}: {tidy(note.text)}" if needs_it else tidy(note.text)
