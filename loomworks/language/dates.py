"""Calendar dates as they are written, whole or partial. `periods` places them, and "next week", on the calendar."""

import calendar
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from loomworks.language.words import STOP_WORDS

# English, then German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages and Polish.
_NAMES = """january januar jänner janvier enero gennaio janeiro januari stycznia jan janv ene
february februar février fevrier febrero febbraio fevereiro februari lutego feb févr fév
march märz maerz mars marzo março maart marts marca mar mär mrz
april avril abril aprile kwietnia apr avr abr
may mai mayo maggio maio mei maj maja
june juni juin junio giugno junho czerwca jun
july juli juillet julio luglio julho lipca jul juil
august août aout agosto augustus augusti sierpnia aug
september septembre septiembre settembre setembro września sep sept
october oktober octobre octubre ottobre outubro października oct okt
november novembre noviembre novembro listopada nov
december dezember décembre decembre diciembre dicembre dezembro desember grudnia dec dez déc dic""".splitlines()
MONTHS = {name: number for number, line in enumerate(_NAMES, 1) for name in line.split()}
MONTH_NAMES = [line.split()[0] for line in _NAMES]
# For patterns over English prose, where a month has a capital.
ENGLISH_MONTH = rf"(?:{'|'.join(name[:length].title() for length in (9, 3) for name in MONTH_NAMES)}|Sept)\b\.?"

_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_YEAR = r"(?:19|20)\d\d"
_TH = r"(?:st|nd|rd|th|er|º)?"
_GAP = r"[^\S\n]{1,3}"
_WHOLE = r"(?![^\W_]|[.,:]\d|%)"
_NUMERIC = re.compile(
    rf"""(?=\d)(?<![\d$€£¥#])(?<!\d[.,/])(?:
     (?P<year>{_YEAR})(?:(?P<joint>[-/._])(?P<month>{_MONTH})(?P=joint)(?P<day>{_DAY})(?!\d|\.\d)
        |-(?P<only_month>0[1-9]|1[0-2])(?!-?\d)
        |(?P<packed>(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))(?!\d)
        |[ ]?[年년][ ]?(?P<cjk_month>{_MONTH})[ ]?[月월](?:[ ]?(?P<cjk_day>{_DAY})[ ]?[日일])?)
    |(?<![^\W_])(?P<one>{_DAY})(?P<mark>[-/.])(?P<two>{_DAY})(?P=mark)(?P<last>{_YEAR}|\d\d)(?![^\W_]|[./-]\d)
    |(?<=\ )(?P<short_one>{_DAY})/(?P<short_two>{_DAY})(?![\w/]|\.\d|\ of\b)
    |(?<![^\W_])(?P<alone>{_YEAR})(?![a-z\d]|[.,]\d|[ ]?[%$€£]))""",
    re.X,
)
_WORD = re.compile(r"[^\W\d_]{3,}")
_DAY_BEFORE = re.compile(
    rf"(?<![^\W_])(?<![$€£#])(?<!\d[.,:])(?P<day>{_DAY})(?:{_TH}\.?{_GAP}(?:(?:day of|of|de){_GAP})?|[-_./]?)\Z", re.I
)
_DAY_AFTER = re.compile(rf"(?:\.?{_GAP}(?:the )?|[-_])(?P<day>{_DAY}){_TH}(?:{_WHOLE}|(?=,{_YEAR}))", re.I)
_YEAR_AFTER = re.compile(rf"(?:\.?,?[^\S\n]{{0,3}}(?:(?:of|del?){_GAP})?|[-_/])(?P<year>{_YEAR}){_WHOLE}", re.I)
_SHORT_YEAR_AFTER = re.compile(rf"(?:[-/]| ['’])(?P<year>\d\d){_WHOLE}")
_AS_A_MONTH = re.compile(
    r"\b(?:(?:in|of|during|since|until|by|for|from|last|next|early|late|mid)[ -]m"
    r"|(?:between|before|after|till|through|this|to|and) (?-i:M))\Z",
    re.I,
)
_BEFORE_A_DAY = re.compile(r"(?:\b(?:on|by|until|through|since|due|week of)|day,?) \Z", re.I)
_LINK = re.compile(r"https?://\S+")
_CODE_BEFORE = re.compile(r"(?:\b[A-Z]{2,}-|\bv)\Z")
_COUNTED = re.compile(r" ([a-z]{2,20}s|people)\b")


@dataclass(frozen=True)
class NamedDate:
    """A day, a month or a year. A part that the text leaves out is 0."""

    year: int
    month: int
    day: int

    def days(self, *, default_year: int) -> tuple[date, date]:
        """The first and the last day that it covers."""
        year = self.year or default_year
        if not self.month:
            return date(year, 1, 1), date(year, 12, 31)
        last = calendar.monthrange(year, self.month)[1]
        return date(year, self.month, min(self.day or 1, last)), date(year, self.month, min(self.day or last, last))

    def within(self, other: "NamedDate") -> bool:
        """Whether the other says at least what this one says."""
        return self.year in (0, other.year) and self.month in (0, other.month) and self.day in (0, other.day)

    def agrees_with(self, other: "NamedDate") -> bool:
        """Whether both could be one day: no part that both give differs."""
        parts = zip((self.year, self.month, self.day), (other.year, other.month, other.day), strict=True)
        return all(ours == theirs or not ours or not theirs for ours, theirs in parts)

    @property
    def exact(self) -> date | None:
        return date(self.year, self.month, self.day) if self.year and self.month and self.day else None


@dataclass(frozen=True)
class WrittenDate:
    """`03/04/2026` has two readings, with the day first and then the month first. `25/04/2026` shows `day_first`."""

    start: int
    end: int
    readings: tuple[NamedDate, ...]
    day_first: bool | None = None

    @property
    def ambiguous(self) -> bool:
        return len(self.readings) > 1

    @property
    def named(self) -> NamedDate | None:
        return None if self.ambiguous else self.readings[0]


def find_dates(text: str, *, day_first: bool | None = None) -> list[WrittenDate]:
    """Every date outside a link. Pass `day_first` where the writer's habit is known: see `writes_day_first`."""
    found: list[WrittenDate] = []
    text = _LINK.sub(lambda link: "~" * len(link[0]), text)
    candidates = [*_with_month_names(text), *_in_figures(text, day_first)]
    for written in sorted(candidates, key=lambda written: (written.start, -written.end)):
        if not found or written.start >= found[-1].end:
            found.append(written)
    return found


def named_dates(text: str) -> list[NamedDate]:
    """The dates that have one reading."""
    return [named for written in find_dates(text) if (named := written.named)]


def without_dates(text: str) -> str:
    """The text with spaces in place of its dates, so that positions stay."""
    letters = list(text)
    for written in find_dates(text):
        letters[written.start : written.end] = " " * (written.end - written.start)
    return "".join(letters)


def writes_day_first(texts: Iterable[str]) -> bool | None:
    """What dates such as `25/04/2026` show of a writer's habit; None if there are none, or they disagree."""
    habits = {written.day_first for text in texts for written in _in_figures(text, None)} - {None}
    return habits.pop() if len(habits) == 1 else None


def long_date(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1].title()} {day.year}"


def _exists(named: NamedDate) -> bool:
    leap_year = 2000
    return named.month <= 12 and named.day <= calendar.monthrange(named.year or leap_year, named.month or 1)[1]


def _full_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 70 else 1900)


def _in_figures(text: str, day_first: bool | None) -> Iterator[WrittenDate]:
    for match in _NUMERIC.finditer(text):
        before = text[max(match.start() - 12, 0) : match.start()]
        if match["one"]:
            # 3.11.10 is a version, and 5-2-10 a vote.
            if match["mark"] == "/" or len(match["last"]) == 4 or len(match[0]) == len("03.04.26"):
                yield from _either_way(match.span(), match["one"], match["two"], _full_year(match["last"]), day_first)
        elif match["short_one"]:
            if _BEFORE_A_DAY.search(before):  # Otherwise it may be a fraction or a score.
                yield from _either_way(match.span(), match["short_one"], match["short_two"], 0, day_first)
        elif match["alone"]:
            counted = _COUNTED.match(text, match.end())
            is_count = counted and counted[1] not in STOP_WORDS and not before.lower().endswith(("the ", "in ", "our "))
            if not is_count and not _CODE_BEFORE.search(before):
                yield WrittenDate(*match.span(), (NamedDate(int(match["alone"]), 0, 0),))
        else:
            packed = match["packed"] or ""
            month = match["month"] or match["only_month"] or match["cjk_month"] or packed[:2]
            named = NamedDate(int(match["year"]), int(month), int(match["day"] or match["cjk_day"] or packed[2:] or 0))
            if _exists(named):
                yield WrittenDate(*match.span(), (named,))


def _either_way(span: tuple[int, int], one: str, two: str, year: int, day_first: bool | None) -> Iterator[WrittenDate]:
    both = {True: NamedDate(year, int(two), int(one)), False: NamedDate(year, int(one), int(two))}
    possible = {order: named for order, named in both.items() if _exists(named)}
    if len(possible) == 1:
        [(order, named)] = possible.items()
        yield WrittenDate(*span, (named,), order)
    elif possible:
        yield WrittenDate(*span, tuple(dict.fromkeys(both.values())) if day_first is None else (both[day_first],))


def _with_month_names(text: str) -> Iterator[WrittenDate]:
    for word in _WORD.finditer(text):
        if not (month := MONTHS.get(name := word[0].lower())):
            continue
        (start, end), day, year = word.span(), 0, 0
        before, after = _DAY_BEFORE.search(text, max(start - 16, 0), start), _DAY_AFTER.match(text, end)
        # In "Item 2 March 8, 2021", the day is the figure between the month and the year.
        if after and (not before or _YEAR_AFTER.match(text, after.end())):
            day, end = int(after["day"]), after.end()
        elif before:
            day, start = int(before["day"]), before.start()
        if dated := _YEAR_AFTER.match(text, end) or (before and _SHORT_YEAR_AFTER.match(text, end)):
            year, end = _full_year(dated["year"]), dated.end()
        if not year and not day:
            # Alone, "may", "march", "Jan" and "Julio" are more often a verb or a person.
            doubtful = name in ("may", "march") and not _AS_A_MONTH.search(text, max(start - 9, 0), start + 1)
            if doubtful or name not in MONTH_NAMES:
                continue
        elif word[0] == "may" and not year and _is_verb(text, start, end):
            continue
        if _exists(named := NamedDate(year, month, day)):
            yield WrittenDate(start, end, (named,))


def _is_verb(text: str, start: int, end: int) -> bool:
    """As in "up to 3 may attend" and "item 4 may be late"."""
    following = text[end : end + 20].split()[:1]
    if text[max(start - 3, 0) : start].lower() in ("on ", "by ") or not following or not following[0][0].isalpha():
        return False
    return following[0] not in ("at", "in", "and", "or", "to", "for", "is", "was")
