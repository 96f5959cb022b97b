"""The stored readings as plain values. They hold only what this draft's reader may know."""

import re
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from loomworks.language.negation import is_denied
from rooms.manifestation.organising.material import Note
from rooms.memory.readings.reader.notes import Day, Span
from rooms.memory.readings.vocabulary import EntryState

LONGEST_READ = 1_000
_ACHIEVED = re.compile(
    r"(?<!\bbe )(?<!\bthe )(?<!\ba )\b(?:finished|completed|delivered|launched|released|deployed|shipped|published"
    r"|installed|signed|hired|fixed|built|went live)\b|\b(?:is|are) (?:done|complete|live)\b|\bsuccessful(?:ly)?\b"
)


@dataclass(frozen=True, eq=False)
class Entry:
    """A decision, action, risk or question at its first mention, with what its later mentions add."""

    kind: str
    span: Span
    subject: str = ""
    outcome: str = ""
    reason: Span = (0, 0)
    owner: str = ""
    due_on: date | None = None
    state: str = EntryState.OPEN
    ended_on: date | None = None
    ended_by: Note | None = None
    mentions: tuple[Note, ...] = ()  # The later ones.
    is_listed: bool = False  # Under "Actions" or the like, as against read out of prose.
    vouched_for: bool = False  # A person has corrected or added it.
    listed_as: UUID | None = None  # The wordings of one decision share it.

    def is_open_on(self, day: date) -> bool:
        return self.state == EntryState.OPEN or bool(self.ended_on and self.ended_on > day)

    def is_overdue_on(self, day: date) -> bool:
        return self.is_open_on(day) and bool(self.due_on and self.due_on < day)


@dataclass(frozen=True)
class Reading:
    day: Day | None = None
    only_added: bool = False  # Its day is merely the one on which it was typed.
    subject: str = ""
    subject_from: Note | None = None
    boilerplate: bool = False
    reports: bool = False  # It says that something was achieved.
    entries: tuple[Entry, ...] = ()
    carries: bool = False  # It mentions again an entry of an earlier note.

    @property
    def stated_day(self) -> Day | None:
        return None if self.only_added else self.day


def tells_of_progress(text: str) -> bool:
    """No register holds this, since it may follow from no action."""
    return any(not is_denied(text, match.start()) for match in _ACHIEVED.finditer(text[:LONGEST_READ]))


UNREAD = Reading()
Readings = dict[UUID, Reading]
