"""The day on which each note of a file was said, from the nearest thing that dates it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from loomworks.language.dates import MONTHS, NamedDate, WrittenDate, find_dates, writes_day_first
from loomworks.language.periods import WEEKDAYS, find_periods
from loomworks.language.words import plain_words
from rooms.memory.readings.reader.notes import Dating, Day, Note
from rooms.memory.readings.vocabulary import DayBasis, Precision

HEAD_NOTES = 12  # A file says when it was written before it says much else.
MONTHS_AHEAD = 2  # "March 8" in a file of January is of that year; "November" is of the year before.
DATE_LABEL = re.compile(
    r"(?:(?:meeting|decision|issue|creation|report)[ _-]?)?(?:date[ds]?|datum|fecha|data|dato)"
    r"(?: (?:of (?:the )?(?:meeting|decision|issue)|held|decided|agreed|raised|created|accepted|approved))?"
    r"(?: ?(?:and|&|/|,) ?(?:time|place|venue))*|when|meeting|(?:held|decided|sent|created|raised|published)(?: on"
    r"| at)?",
    re.I,
)
FALLBACK_LABEL = re.compile(r"(?:date )?(?:last[ -])?(?:updated?|modified|revised|edited)(?: on| at)?|status", re.I)
FIELD = re.compile(r"(?:^|[;|\n] ?)([^\W\d][^:;|\n]{1,30}): ?([^;|\n]{4,120})")
# Lines of "Status: ..." and "Date: ..." are one paragraph in Markdown.
RUN_TOGETHER = re.compile(r": [^:]{1,80}?(?<![Dd]ue)(?<![Rr]eview)(?<![Ss]tart)(?<![Ee]nd) (Date): (.{4,60})")
OCCASION = re.compile(
    r"\b(?:minutes|meetings?|met|held|agenda|notes|report|update|session|call|stand-?up|sync|retro\w*|agm|convened"
    r"|called to order|protokoll|\w*sitzung|réunion|procès-verbal|reunión|acta|notulen|vergadering|verbale)\b",
    re.I,
)
ANOTHER_DAY = re.compile(
    r"\b(?:next|previous|prior|last(?![ -](?:updat|modif|revis|edit))|upcoming|future|forthcoming|diary|deadlines?|due"
    r"|arising|true|accurate|correct|signed|approv\w+|adopt\w+|confirm\w*|will|until|since|nächste\w?|prochaine?"
    r"|próxim[ao])\b",
    re.I,
)
NOT_A_WORD = re.compile(r"\d\w*|am|pm|[a-z]{1,2}t|utc|at|on|of|the|to|from|week|w|c|commencing|ending|v")


@dataclass(frozen=True)
class Clue:
    """A date that something gives. It may lack a year or a day, or have two readings."""

    readings: tuple[NamedDate, ...]
    basis: str
    weekday: int | None = None
    wording: str = ""  # What stands beside the date. Empty if it stands alone.

    @property
    def has_day(self) -> bool:
        return bool(self.readings[0].day)


def date_notes(notes: Sequence[Note], *, name: str = "") -> list[Dating]:
    """`notes` are one file's, in order."""
    file = _File(notes, name)
    return [file.dating(at) for at in range(len(notes))]


def habit_of(notes: Sequence[Note]) -> bool | None:
    """Whether the file writes the day first."""
    return writes_day_first({text for note in notes for text in (note.text, *note.heading)})


class _File:
    def __init__(self, notes: Sequence[Note], name: str) -> None:
        self.notes, self.day_first = notes, habit_of(notes)
        sent_on = notes[0].sent_on if notes else None
        # An attachment's folder names its sender, who may be called May.
        self.named = [clue for part in name.split("/")[bool(sent_on) :] if (clue := self._in_name(part))]
        paths = dict.fromkeys(note.heading[: depth + 1] for note in notes for depth in range(len(note.heading)))
        self.headings = {path: clue for path in paths if (clue := self._in_heading(path))}
        self.datelines: dict[int, Clue] = {}
        for at in range(len(notes)):
            self.datelines |= {at: clue} if (clue := self._dateline(at)) else {}
        posted = {at: self.datelines.pop(at) for at in list(self.datelines) if _is_front_matter(notes[at])}
        self._keep_headings_that_date()
        self._date_all_by_a_lone_heading()
        if not any(at < HEAD_NOTES for at in self.datelines):
            self.datelines = posted | self.datelines
        if not (self.datelines or any(clue.has_day for clue in [*self.named, *self.headings.values()])):
            self.datelines = dict(self._fallbacks())
        self.governing = list(self._governing())
        whole = (clue for clue in [*self.headings.values(), *self.datelines.values()] if len(clue.readings) == 1)
        self.with_year = [clue.readings[0] for clue in whole if clue.readings[0].year and clue.readings[0].month]
        self.latest: NamedDate | None = None

    def dating(self, at: int) -> Dating:
        note = self.notes[at]
        clues = [(-1, clue) for clue in self.named]
        paths = (note.heading[: depth + 1] for depth in range(len(note.heading)))
        clues += [(len(path), self.headings[path]) for path in paths if path in self.headings]
        if (line := self.governing[at]) is not None:
            clues.append((len(self.notes[line].heading), self.datelines[line]))
        ordered = [clue for _, clue in sorted(clues, key=lambda pair: pair[0])]
        if own := self._own(note):
            ordered.append(own)
        dating = self._combined(ordered, note)
        if note.author and not dating.day:
            return Dating(Day(note.added_on), DayBasis.TYPED, dating.choices)
        if note.sent_on and not (dating.day or dating.choices):
            return Dating(Day(note.sent_on), DayBasis.MESSAGE)
        return dating

    def _combined(self, clues: list[Clue], note: Note) -> Dating:
        """From the farthest to the nearest, each filling in what the next leaves out."""
        dating, known = Dating(), None
        today = min(note.added_on, date.max - timedelta(days=1))
        for clue in clues:
            around = known or self.latest or next(iter(self.with_year), None)
            if note.author and not around:
                around = NamedDate(today.year, today.month, today.day)
            elif note.sent_on and not around:
                around = NamedDate(note.sent_on.year, note.sent_on.month, note.sent_on.day)
            options = _possible(clue, around, today)
            if known and len(agreeing := [each for each in options if each.agrees_with(known)]) == 1:
                options = agreeing
            if not options or (known and len(options) == 1 and options[0].within(known)):
                continue
            named = options[0]
            if len(options) > 1 or not (named.year or around):
                if not (dating.day and dating.day.is_exact and dating.basis == DayBasis.NAME):
                    dating = Dating(None, "", tuple(map(_as_day, options)))
            elif not named.month:
                known = named
            elif not (named.year and (clue.readings[0].year or around)):
                dating = Dating(None, "", (_as_day(named),))
            else:
                dating = self._after(dating, _as_day(named), clue)
                known = named
        if known and known.month:
            self.latest = known
        return dating

    def _after(self, before: Dating, day: Day, clue: Clue) -> Dating:
        """A title that differs from the file's name was often copied from the last meeting, so a person is asked."""
        other = before.day
        is_only_one = len(self.datelines) + sum(each.has_day for each in self.headings.values()) == 1
        if other and other.is_exact and before.basis == DayBasis.NAME and is_only_one and clue.basis in _OF_THE_FILE:
            only_the_year = (day.first.month, day.first.day) == (other.first.month, other.first.day)
            return Dating(*((other, before.basis) if only_the_year else (day, clue.basis)), (day, other))
        return Dating(day, clue.basis)

    def _clue(self, text: str, basis: str, *, years: bool = False) -> Clue | None:
        if month := MONTHS.get(text.lower().strip(" .:")):
            return Clue((NamedDate(0, month, 0),), basis)
        found = _dates_in(text, self.day_first)
        written = next((each for each in found if each.readings[0].month), found[0] if found and years else None)
        if written is None:
            return None
        words = plain_words(f"{text[: written.start]} {text[written.end :]}".lower())
        days = [n for n, day in enumerate(WEEKDAYS) for word in words if len(word) > 2 and day.startswith(word)]
        rest = [word for word in words if not NOT_A_WORD.fullmatch(word) and not _is_weekday(word)]
        return Clue(written.readings, basis, days[0] if len(days) == 1 else None, " ".join(rest))

    def _in_name(self, part: str) -> Clue | None:
        stem = re.sub(r"\.[A-Za-z]\w{1,4}$", "", part)
        # A name cannot hold a slash, so people write 2024 03 05 or 5_3_24.
        stem, is_year_first = re.subn(r"(?<!\d)(\d{4})[-_ .](\d\d?)[-_ .](\d\d?)(?!\d)", r" \1-\2-\3 ", stem)
        if not is_year_first:
            stem = re.sub(r"(?<![\dv])(\d\d?)([-_ .])(\d\d?)\2(\d{4}|\d\d)(?![-_.]?\d)", r" \1/\3/\4 ", stem)
        return self._clue(stem, DayBasis.NAME, years=True)

    def _in_heading(self, path: tuple[str, ...]) -> Clue | None:
        clue = self._clue(path[-1], DayBasis.HEADING, years=True)
        if clue is None or ANOTHER_DAY.search(clue.wording.removeprefix("approved").removeprefix("confirmed")):
            return None
        if not clue.wording:
            return None if len(path) > 1 and ANOTHER_DAY.search(path[-2]) and not _dates_in(path[-2], None) else clue
        written = _dates_in(path[-1], self.day_first)[0]
        is_a_statement = re.search(r"\b(?:on|by|for|in|from|to|is)\W+(?:\w+day\W+)?$", path[-1][: written.start], re.I)
        return clue if OCCASION.search(clue.wording) or not is_a_statement else None

    def _keep_headings_that_date(self) -> None:
        """In dated minutes, "Summer fair, 14 June" is a topic. A run of "Meeting, 14 June" is a log."""
        shapes = Counter((path[:-1], clue.wording) for path, clue in self.headings.items())
        opening = self.notes[0].heading if self.notes else ()
        is_dated = any(clue.has_day for clue in self.named) or any(at < HEAD_NOTES for at in self.datelines)
        for path, clue in list(self.headings.items()):
            is_title = path == opening[: len(path)] and (len(path) == 1 or OCCASION.search(clue.wording))
            if not clue.wording or is_title:
                is_dated |= bool(is_title and clue.wording and clue.has_day and len(path) == 1)
            elif shapes[path[:-1], clue.wording] == 1:
                above = (self.headings.get(path[:depth]) for depth in range(1, len(path)))
                leads = _dates_in(path[-1], self.day_first)[0].start == 0 and clue.readings[0].month
                under_a_day = is_dated or any(each and each.has_day for each in above)
                if under_a_day or not (leads or OCCASION.search(clue.wording)):
                    del self.headings[path]

    def _date_all_by_a_lone_heading(self) -> None:
        """In Word, the line that dates the minutes is often a heading of the same rank as the items after it."""
        dated = [(path, clue) for path, clue in self.headings.items() if clue.has_day or not clue.wording]
        if len(dated) == 1 and not self.datelines:
            [(path, clue)] = dated
            if clue.has_day and any(note.heading[: len(path)] == path for note in self.notes[:4]):
                self.datelines[0] = self.headings.pop(path)

    def _dateline(self, at: int) -> Clue | None:
        note = self.notes[at]
        last = note.heading[-1] if note.heading else ""
        if len(note.text) > 400 or note.form in ("code", "quote") or "speaker" in note.layout or note.author:
            return None
        if not any(map(str.isdigit, note.text)) or self._is_one_of_many_rows(at):
            return None
        if ANOTHER_DAY.search(f"{note.lead_in} {last if len(note.heading) > 1 or at else ''}"):
            return None
        for label, value in [*FIELD.findall(note.body), *RUN_TOGETHER.findall(note.body)]:
            if DATE_LABEL.fullmatch(label.strip()) and (at < HEAD_NOTES or self._opens_a_part(at)):
                return self._clue(value, DayBasis.DATELINE)
        if at >= HEAD_NOTES and not self._opens_a_part(at):
            return None
        clue = self._clue(note.body, DayBasis.DATELINE)
        if clue is None or (at and ANOTHER_DAY.search(self.notes[at - 1].text[:40]) and not clue.wording):
            return None
        if not clue.wording or DATE_LABEL.fullmatch(last):
            return clue if not note.lead_in else None
        written = next(each for each in _dates_in(note.body, self.day_first) if each.readings[0].month)
        before = note.body[: written.start]
        if at >= HEAD_NOTES or ANOTHER_DAY.search(before) or self._already_dated(at) or note.form == "item":
            return None
        is_a_line = len(note.text) < 100 and len(note.sentences) == 1 and not note.text.endswith(".") and at < 4
        said_of_the_meeting = OCCASION.search(before) and not ANOTHER_DAY.search(clue.wording)
        is_apart = not before.strip() or before.rstrip().lower().endswith((",", "-", "–", "—", "|", "day"))
        return clue if said_of_the_meeting or (is_a_line and is_apart) else None

    def _already_dated(self, at: int) -> bool:
        heading = self.notes[at].heading
        above = (self.headings.get(heading[: depth + 1]) for depth in range(len(heading)))
        earlier = (not _is_front_matter(self.notes[each]) for each in self.datelines)
        return any(clue and clue.has_day for clue in [*above, *self.named]) or any(earlier)

    def _opens_a_part(self, at: int) -> bool:
        """A later date line starts another meeting if it repeats the form of the first."""
        note = self.notes[at]
        under_new_heading = any(self.notes[before].heading != note.heading for before in range(max(at - 3, 0), at))
        return under_new_heading or not note.heading

    def _is_one_of_many_rows(self, at: int) -> bool:
        names = {name for name, _ in self.notes[at].cells}
        near = [*self.notes[max(at - 1, 0) : at], *self.notes[at + 1 : at + 2]]
        return any(len(names & {name for name, _ in other.cells}) > 1 for other in near)

    def _fallbacks(self) -> Iterator[tuple[int, Clue]]:
        for at, note in enumerate(self.notes[:HEAD_NOTES]):
            fields = [*FIELD.findall(note.body[:400]), *((label, note.body[:60]) for label in note.heading[-1:])]
            for label, value in fields:
                if FALLBACK_LABEL.fullmatch(label.strip()) and (clue := self._clue(value, DayBasis.DATELINE)):
                    yield at, clue
                    return

    def _governing(self) -> Iterator[int | None]:
        """The first line dates the whole file if it is at its head. Later ones date their own sections."""
        first = min(self.datelines, default=None)
        general = first if first is not None and first < HEAD_NOTES else None
        if general is not None and (under := self.notes[general].heading) and self._is_in_a_dated_section(under):
            general = None
        current = None
        for at, note in enumerate(self.notes):
            current = at if at in self.datelines else current
            scope = self.notes[current].heading if current is not None else ()
            yield current if current is not None and note.heading[: len(scope)] == scope else general

    def _is_in_a_dated_section(self, heading: tuple[str, ...]) -> bool:
        return any(heading[: len(path)] != path and not clue.wording for path, clue in self.headings.items()) and any(
            heading[: len(path)] == path for path in self.headings
        )

    def _own(self, note: Note) -> Clue | None:
        if " on " in note.locator and (clue := self._clue(note.locator.rpartition(" on ")[2], DayBasis.MESSAGE)):
            return clue
        if note.locator and (clue := self._clue(note.locator, DayBasis.MESSAGE)) and clue.readings[0].exact:
            return clue
        for name, span in note.cells:
            if DATE_LABEL.fullmatch(name) and name != "when":
                return self._clue(note.text[slice(*span)], DayBasis.WORDS)
        return self._opening(note)

    def _opening(self, note: Note) -> Clue | None:
        """As in "3 May 2024: the lease was signed", or a typed "On Tuesday we chose the caterer"."""
        opening = note.text[:60]
        if note.author:
            periods = find_periods(opening, today=note.added_on, day_first=self.day_first)
            lead = opening[: periods[0].start].lower().strip() if periods else "none"
            is_past = re.search(r"\b(?:\w\w+[^e]ed|agreed|was|were|had|met|chose|said|took|made)\b", note.text[:200])
            if lead in ("", "on", "at the meeting on") and periods[0].first == periods[0].last:
                day, is_set_apart = periods[0].first, opening[periods[0].end :].lstrip().startswith((":", "-", "–"))
                if is_past or (is_set_apart and str(day.year) in opening):
                    return Clue((NamedDate(day.year, day.month, day.day),), DayBasis.WORDS)
            return None
        if opening[:1].isdigit() and (found := _dates_in(opening, self.day_first)) and found[0].start == 0:
            is_undated = not (self.datelines or any(clue.has_day for clue in [*self.named, *self.headings.values()]))
            if is_undated and found[0].readings[0].exact and opening[found[0].end :].lstrip()[:1] in ":-–—":
                return Clue(found[0].readings, DayBasis.WORDS)
        return None


_OF_THE_FILE = (DayBasis.HEADING, DayBasis.DATELINE)


@lru_cache(maxsize=2_000)
def _dates_in(text: str, day_first: bool | None) -> list[WrittenDate]:
    return find_dates(text, day_first=day_first)


def _is_front_matter(note: Note) -> bool:
    """A website's `date:` is when the minutes were put up, so what they say of the meeting comes first."""
    return note.text.startswith("date:")


def _is_weekday(word: str) -> bool:
    return len(word) > 2 and any(day.startswith(word) for day in WEEKDAYS)


def _possible(clue: Clue, around: NamedDate | None, today: date) -> list[NamedDate]:
    """Nothing was said after it was added. With no year to go by, the last few are offered."""
    options = []
    for named in clue.readings:
        if named.year:
            options.append(named)
        elif around:
            months_on = named.month - (around.month or named.month)
            step = -1 if months_on > MONTHS_AHEAD else 1 if months_on <= MONTHS_AHEAD - 12 else 0
            options.append(replace(named, year=around.year + step))
        elif today.year < date.max.year:
            options += [replace(named, year=today.year - back) for back in range(4)]
    options = [each for each in options if each.days(default_year=0)[0] <= today + timedelta(days=1)]
    on_the_weekday = [each for each in options if each.day and each.days(default_year=0)[0].weekday() == clue.weekday]
    return on_the_weekday or options


def _as_day(named: NamedDate) -> Day:
    return Day(named.days(default_year=0)[0], Precision.DAY if named.day else Precision.MONTH)
