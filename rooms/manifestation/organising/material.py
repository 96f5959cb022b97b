"""The plain values that organising and composing work on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Any
from uuid import UUID

from rooms.manifestation.organising.dates import Stamp, leading_date
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.notes import Day

MAX_LABEL = 200
FRONT_MATTER = "Document details"


@dataclass(eq=False)
class Note:
    """One pinned version of a note."""

    id: UUID
    version_id: UUID
    number: int
    text: str
    heading: tuple[str, ...] = ()
    source_id: UUID | None = None
    source_name: str = ""
    place: int = 0
    locator: str = ""
    layout: dict[str, Any] = field(default_factory=dict)
    force: str = "informative"
    internal: bool = False
    # From its reading. The day on which a note was merely typed does not count.
    day: Day | None = None
    subject: str = ""
    boilerplate: bool = False

    @property
    def form(self) -> str:
        return str(self.layout.get("form", "paragraph"))

    @property
    def lead_in(self) -> str:
        return self.text[: self.layout.get("lead_in", 0)].strip()

    @property
    def body(self) -> str:
        """The text without the lead-in that a list item repeats."""
        return self.text[self.layout.get("lead_in", 0) :].strip()

    @cached_property
    def fields(self) -> list[tuple[str, str]]:
        """A document's opening fields, where that is all it says: "Author: Ana; Status: Final; Date: May"."""
        parts = [part.partition(": ") for part in self.text.split("; ")] if self.source_id and not self.heading else []
        plain = all(name[:1].isupper() and len(name) < 25 and value and "\n" not in value for name, _, value in parts)
        return [(name, value) for name, _, value in parts] if plain and len(parts) > 2 and not self.layout else []

    @cached_property
    def stamp(self) -> Stamp | None:
        return leading_date(self.body)

    @property
    def undated(self) -> str:
        return self.stamp.rest if self.stamp else self.text

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.undated))


@dataclass
class Group:
    label: str
    notes: list[Note]
    rationale: str = ""
    parents: tuple[str, ...] = ()
    # A key outlives renaming, so that two snapshots can be compared group by group.
    key: UUID | None = None
    named_by_person: bool = False


def owner_of(group: Group) -> str:
    """Whose topic it is, for a label such as "Ana: budget"."""
    owner, colon, _ = group.label.partition(": ")
    return owner if colon and not any(note.heading for note in group.notes) else ""


def words_of(notes: Iterable[Note]) -> set[str]:
    """The stems of everything that a label for these notes could be made from."""
    return {stem for note in notes for stem in (*note.stems, *stems(" ".join((*note.heading, note.source_name))))}


def continues(previous: Note, note: Note) -> bool:
    """Whether two notes are parts of one list or one table."""
    if (previous.source_id, previous.heading, previous.form) != (note.source_id, note.heading, note.form):
        return False
    if note.form == "item":
        return previous.lead_in == note.lead_in or bool(note.layout.get("depth") or previous.layout.get("depth"))
    return note.form == "row"


def runs(notes: list[Note]) -> list[list[Note]]:
    """The notes in order, with each list and each table as one run."""
    found: list[list[Note]] = []
    for note in notes:
        if found and continues(found[-1][-1], note):
            found[-1].append(note)
        else:
            found.append([note])
    return found


def by_meeting(group: Group) -> list[tuple[str, list[Note]]]:
    """A group drawn from several meetings, in runs with their days. Any other group is one run with none."""
    dated = [note for note in group.notes if note.day and note.source_id and not note.stamp]
    if len({note.day for note in dated}) < 2 or len({(note.source_id, note.heading) for note in dated}) < 2:
        return [("", group.notes)]
    return [(str(day or "Undated"), list(run)) for day, run in groupby(group.notes, key=lambda note: note.day)]


def in_time_order(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: (note.stamp.day if note.stamp else date.max, note.number))
