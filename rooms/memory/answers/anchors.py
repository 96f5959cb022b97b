"""What a note must share with a question, exactly: its identifiers, its names and its days.

To a model, PEP 582 and PEP 673 are much the same thing, and so are two people called Sam.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from loomworks.language.dates import NamedDate, named_dates, without_dates
from loomworks.language.identifiers import Identifier, find_identifiers, mentions
from loomworks.language.periods import WEEKDAYS, Days, Period, find_periods
from loomworks.language.sentences import sentences
from loomworks.language.words import FUNCTION_WORDS, content_terms, fold, plain_words, terms
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Question

Name = tuple[str, ...]

_CAPITALISED = re.compile(r"(?<![\w-])[^\W\d_a-z][^\W\d_A-Z]\w*(?:[ ][^\W\d_a-z][^\W\d_A-Z]\w*)*")
_TYPED_CODE = re.compile(r"\b([a-z]{3})([ -]?\d{3,6})\b(?![,.]\d| [a-z]+s\b)")
_BARE_NUMBER = re.compile(r"(?<![\w.,$€£-])\d{3,6}(?![\w%]|[.,]\d)")
_OPEN_ENDED = ("by", "before", "until", "till", "since", "after", "from", "between", "through", "no later than")
SHORTEST_PREFIX = 5


@dataclass(frozen=True)
class Anchors:
    question: Question
    identifiers: Sequence[Identifier]
    # "Room 12" is less surely a name than "PEP 8", so it only rules out a note on another room.
    labels: Sequence[Identifier]
    names: Sequence[Name]
    periods: Sequence[Period]

    @property
    def holding(self) -> list[set[str]]:
        """For search: the terms that each identifier may have been indexed under."""
        return [_spellings(each) for each in self.identifiers]

    def admit(self, passage: Passage) -> bool:
        return (
            (not self.names or self.names_missing(passage) < 1)
            and bool(self.sentences_about(passage))
            and not any(_has_namesake(passage, name) for name in self.names)
            and self._days_agree(passage)
        )

    def names_missing(self, passage: Passage) -> float:
        missing = sum(not _is_named(passage, name) for name in self.names)
        return missing / max(len(self.names), 1)

    def sentences_about(self, passage: Passage) -> list[int]:
        """A sentence that names nothing goes on about the last thing named. One that only asks answers nothing."""
        if not all(_names(passage, each) for each in self.identifiers):
            return []
        about = [at for at in range(len(passage.sentences)) if not passage.asks(at)]
        for wanted in (*self.identifiers[:1], *self.labels[:1]):
            is_about = mentions(passage.setting, wanted) or not _has_rival(passage.setting, wanted)
            for at, sentence in enumerate(passage.sentences):
                is_about = mentions(sentence, wanted) or (is_about and not _has_rival(sentence, wanted))
                if not is_about and at in about:
                    about.remove(at)
        return about

    def _days_agree(self, passage: Passage) -> bool:
        asked = self.question
        if not self.periods or not asked.days:
            return True
        written = named_dates(" ; ".join([*passage.version.heading, passage.prompt, *passage.sentences]))
        said_on = "" if passage.is_typed else passage.said_on
        known = [*written, *filter(None, [named_day(passage.said_on)])]
        if len(self.periods) > 1 or self.periods[0].relation in _OPEN_ENDED:
            # "Before 1900" may describe the thing asked about, so only the note's own day can rule it out.
            return not said_on or any(_falls_in(each, asked.days) for each in known)
        (period,) = self.periods
        words = asked.text[period.start : period.end]
        if not period.relative and (named := named_dates(words)) and len(named) == 1:
            if not named[0].month and not said_on:
                return True  # An undated note need not repeat the year.
            return any(_is_on(each, named[0]) for each in known)
        if set(terms(words)) <= passage.terms:
            return True
        if words.lower() in WEEKDAYS:
            days = (date(each.year, each.month, each.day) for each in known if each.year and each.day)
            return any(day.weekday() == period.first.weekday() for day in days)
        if period.last >= asked.today:
            return True  # "What is the password today?"
        saved = timezone.localdate(passage.version.status.committed_at)
        return any(_falls_in(each, asked.days) for each in known or [NamedDate(saved.year, saved.month, saved.day)])


def anchors_of(question: Question, *, project_name: str) -> Anchors:
    text = question.text
    found = identifiers_as_typed(text)
    plain = text
    for each in found:
        plain = plain[: each.start] + ";" * (each.end - each.start) + plain[each.end :]
    own = set(terms(project_name))
    written = [tuple(content_terms(name)) for name in written_names(plain)] if question.english else []
    names = [name for name in written if not own.issuperset(name)]
    return Anchors(
        question,
        identifiers=[each for each in found if each.kind != "label"][:4],
        labels=[each for each in found if each.kind == "label"],
        names=names,
        periods=find_periods(text, today=question.today),
    )


def identifiers_as_typed(text: str) -> list[Identifier]:
    """People type "pep 582" as readily as "PEP 582"."""
    return find_identifiers(_TYPED_CODE.sub(_as_code, text))


def bare_numbers(text: str) -> list[str]:
    """As in "and for 682"."""
    return _BARE_NUMBER.findall(without_dates(text))


def named_day(said_on: str) -> NamedDate | None:
    return NamedDate(*map(int, [*said_on.split("-"), "0"][:3])) if said_on else None


def _as_code(match: re.Match[str]) -> str:
    is_a_word = match[1] in FUNCTION_WORDS or named_dates(match[2])
    return match[0] if is_a_word else match[0].upper()


def written_names(text: str) -> list[str]:
    """Runs of capitalised words, other than a sentence's first."""
    names = []
    for sentence in sentences(without_dates(text)):
        words = sentence.split()
        if all(not word.islower() for word in words) and len(words) > 3:
            continue  # In Title Case, a capital says nothing.
        for match in _CAPITALISED.finditer(sentence, len(words[0])):
            kept = [word for word in match[0].split() if word[0].isupper() and word.lower() not in WEEKDAYS]
            if content_terms(name := " ".join(kept)) and name in sentence:
                names.append(name)
    return names


def _holds(held: Collection[str], part: str) -> bool:
    """Postgres is PostgreSQL, and Norman is Normans."""
    if part in held:
        return True
    return len(part) >= SHORTEST_PREFIX - 1 and any(
        term.startswith(part[: max(SHORTEST_PREFIX, len(part) - 2)])
        or (len(term) >= SHORTEST_PREFIX and part.startswith(term))
        for term in held
    )


def _is_named(passage: Passage, name: Name) -> bool:
    """In part, or by its initials."""
    initials = "".join(part[0] for part in name).upper()
    # Most notes lack even the name's first letters, and need not be split into terms to show it.
    text = fold(passage.whole)
    if any(part[: min(len(part) - 1, SHORTEST_PREFIX - 2)] in text and _holds(passage.terms, part) for part in name):
        return True
    return len(name) > 1 and initials in passage.whole and initials in plain_words(passage.whole)


def _has_namesake(passage: Passage, name: Name) -> bool:
    """Sam Jones, where Sam Patel was asked about and is not named."""
    if len(name) != 2 or all(_holds(passage.terms, part) for part in name):
        return False
    others = [tuple(content_terms(each)) for each in _CAPITALISED.findall(passage.whole)]
    return any(len(other) == 2 and (other[0] == name[0] or other[1] == name[1]) for other in others)


def _names(passage: Passage, wanted: Identifier) -> bool:
    if mentions(passage.whole, wanted):
        return True
    # A numbered record is often headed "7. Certificates" or filed as "0007-certificates", without its series.
    source = passage.version.assertion.source
    titles = [*passage.version.heading[:1], source.name.rpartition("/")[2] if source else ""]
    numbered = re.compile(rf"0*{re.escape(wanted.serial)}[.:_-] ?[^\W\d]")
    return wanted.kind == "code" and all(map(numbered.match, titles))


def _has_rival(text: str, wanted: Identifier) -> bool:
    return any(each.series == wanted.series and each.key != wanted.key for each in find_identifiers(text))


def _spellings(wanted: Identifier) -> set[str]:
    serials = (wanted.serial.zfill(width) for width in range(1, 9))
    return {terms(f"{series}{serial}")[-1] for serial in serials for series in ("", wanted.series.strip("#"))}


def _is_on(known: NamedDate, asked: NamedDate) -> bool:
    as_exact = bool(known.day if asked.day else known.month if asked.month else known.year)
    return as_exact and known.agrees_with(asked)


def _falls_in(known: NamedDate, days: Days) -> bool:
    first, last = known.days(default_year=days[1].year)
    return first <= days[1] and days[0] <= last
