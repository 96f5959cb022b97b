"""Loads the readings of the notes that a draft may use, without anything that they took from the others."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any
from uuid import UUID

from django.db.models import F

from rooms.manifestation.organising.material import Note
from rooms.memory.readings import models as stored
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.selectors import IN_ORDER
from rooms.memory.readings.vocabulary import Basis, DayBasis, EntryState, Kind, states_of
from rooms.shaping.composing.passages import names
from rooms.shaping.composing.readings import Entry, Reading, Readings, tells_of_progress
from rooms.shaping.composing.veil import Veil
from rooms.shaping.models import Shape

ENTRY_COLUMNS = (
    *("id", "version_id", "kind", "start", "end", "subject", "outcome", "reason_start", "reason_end", "owner"),
    *("due_on", "state", "ended_by_id", "carried_from", "own", "correction_id", "basis"),
)
Row = dict[str, Any]


def readings_of(shape: Shape, notes: Iterable[Note], veil: Veil) -> Readings:
    """`notes` have the veil drawn over their headings. Nothing is taken from a note that is not among them."""
    return _Loader(shape, list(notes), veil).readings()


class _Loader:
    def __init__(self, shape: Shape, notes: list[Note], veil: Veil) -> None:
        self.veil = veil
        self.by_version = {note.version_id: note for note in notes}
        self.by_id = {note.id: note for note in notes}
        pinned = shape.manifestation.placements.values("version_id")
        columns = ("version_id", "said_on", "precision", "day_basis", "subject", "subject_from_id", "boilerplate")
        rows = stored.Reading.objects.filter(version__in=pinned).values(*columns)
        self.rows: dict[UUID, Row] = {row["version_id"]: dict(row) for row in rows.iterator(chunk_size=2_000)}
        entries = stored.Entry.objects.filter(version__in=pinned).exclude(state=EntryState.STRUCK).order_by(*IN_ORDER)
        self.threads: dict[UUID, list[Row]] = defaultdict(list)
        said = {"closed_at": F("correction__state_set_at"), "named_by_person": F("correction__subject")}
        said |= {"given_owner": F("correction__owner"), "given_due": F("correction__due_is_set")}
        for entry in entries.values(*ENTRY_COLUMNS, **said).iterator(chunk_size=2_000):
            # A decision's wordings are folded later, since only one of them may be on the document's subject.
            first = None if entry["kind"] == Kind.DECISION else entry["carried_from"]
            self.threads[first or entry["id"]].append(dict(entry))

    def readings(self) -> Readings:
        entries: dict[Note, list[Entry]] = defaultdict(list)
        carrying: set[Note] = set()
        for thread in self.threads.values():
            known = [row for row in thread if row["version_id"] in self.by_version]
            # A reader's copy drops whatever rests on an internal note, so a public entry takes nothing from one.
            public = [row for row in known if not self.by_version[row["version_id"]].internal]
            if mentions := public or known:
                first = self.by_version[mentions[0]["version_id"]]
                entries[first].append(self._entry(first, mentions, thread))
                carrying.update(entries[first][-1].mentions)
        return {
            note.id: self._reading(note, row, entries.get(note, []), note in carrying)
            for version_id, row in self.rows.items()
            if (note := self.by_version.get(version_id))
        }

    def _reading(self, note: Note, row: Row, entries: list[Entry], carries: bool) -> Reading:
        subject = self._subject(note, row["subject"])
        return Reading(
            day=self._day(note),
            only_added=row["day_basis"] == DayBasis.TYPED,
            subject=subject,
            subject_from=self._lender(note, subject) if subject else None,
            boilerplate=bool(row["boilerplate"]),
            reports=tells_of_progress(note.body),
            entries=tuple(sorted(entries, key=lambda entry: entry.span)),
            carries=carries,
        )

    def _entry(self, note: Note, mentions: list[Row], thread: list[Row]) -> Entry:
        row, ender = mentions[0], self._known(mentions[0]["ended_by_id"], note)
        state, owner, due_on = row["state"], row["owner"], row["due_on"]
        closed_at = max((each["closed_at"] for each in thread if each["closed_at"]), default=None)
        if len(mentions) < len(thread) or (row["ended_by_id"] and not ender):
            # What the mentions that this reader may see say themselves, under what a person has set.
            own = {name: value for each in mentions for name, value in each["own"].items() if value}
            state = state if closed_at else own.get("state") or states_of(row["kind"])[0]
            owner = owner if any(each["given_owner"] for each in mentions) else own.get("owner", "")
            if not any(each["given_due"] for each in mentions):
                due_on = date.fromisoformat(own["due_on"]) if "due_on" in own else None
        ended_on = None
        if state in (EntryState.DONE, EntryState.DROPPED):
            day = self._day(ender or note)
            ended_on = closed_at.date() if closed_at and not ender else day.first if day else None
        is_theirs = row["named_by_person"] and not self.veil.gives_away(row["subject"], [note.text])
        later = (self.by_version[each["version_id"]] for each in mentions[1:])
        return Entry(
            kind=row["kind"],
            span=(row["start"], row["end"]),
            subject=row["subject"] if is_theirs else self._subject(note, row["subject"]),
            outcome=row["outcome"],
            reason=(row["reason_start"], row["reason_end"]),
            owner="" if self.veil.gives_away(owner, [note.text]) else owner,
            due_on=due_on,
            state=state,
            ended_on=ended_on,
            ended_by=ender,
            mentions=tuple(dict.fromkeys(each for each in later if each is not note)),
            is_listed=row["basis"] == Basis.STRUCTURE,
            vouched_for=any(each["correction_id"] for each in mentions),
            listed_as=row["carried_from"] or row["id"],
        )

    def _day(self, note: Note) -> Day | None:
        row = self.rows.get(note.version_id)
        return Day(row["said_on"], row["precision"]) if row and row["said_on"] else None

    def _known(self, note_id: UUID | None, beside: Note) -> Note | None:
        note = self.by_id.get(note_id) if note_id else None
        return note if note and (beside.internal or not note.internal) else None

    def _lender(self, note: Note, subject: str) -> Note | None:
        lender = self._known(self.rows.get(note.version_id, {}).get("subject_from_id"), note)
        return lender if lender and _says(lender.text, subject) else None

    def _subject(self, note: Note, subject: str) -> str:
        """Only if the note, a heading that is shown, or a note that may be cited says it."""
        is_said = subject and (_says(" ".join((note.text, *note.heading)), subject) or self._lender(note, subject))
        return subject if is_said else ""


def _says(text: str, subject: str) -> bool:
    return subject in text or names(text, subject, share=1)
