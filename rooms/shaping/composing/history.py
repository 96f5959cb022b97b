"""The dated moments of a subject, and which of them say something new."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from loomworks.language.sentences import sentences
from loomworks.text import counted
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.subjects import identifiers_in, subject_key
from rooms.shaping.composing.entry_forms import matter_of
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.passages import word_count
from rooms.shaping.composing.registers import is_on_an_agenda
from rooms.shaping.composing.salience import has_figure
from rooms.shaping.composing.statements import tidy
from rooms.shaping.composing.substance import Substance

FEWEST_NEW_WORDS = 3
MOST_OF_A_DAY, A_HISTORY = 2, 12  # Lines. With few days, each may have more.
MERE_MENTION = 0.1  # A chance of news.
_TITLE = re.compile(r" ?\( ?[A-Z][^()\d]{15,90}\)")
_TALKED = re.compile(r"\b(?:discuss(?:ed)?|talk(?:ed)? about|checked in on|touched on)\b", re.I)
_GOES_ON = re.compile(r"\b(?:is|are|has|have|had|will|would|can|should|that|which|because|but|and \w+ed \w+)\b|[;$£€%]")
COMMON = 0.3  # Of a subject's lines. Words this common in them are its name, or the minutes' own habits.


class Novelty:
    """How much a line says besides naming its subject."""

    def __init__(self, material: Material, lines: list[Line]) -> None:
        self.material, self.substance = material, Substance(lines)
        self.counts = Counter(stem for line in lines for stem in line.stems)
        self.common = {stem for stem, count in self.counts.items() if count > max(2, COMMON * len(lines))}
        self.common.update(stems(material.about))

    def is_routine(self, line: Line) -> bool:
        """It says only that the subject came up."""
        if line.entry:
            return False
        says_little = (
            len(line.stems - self.common) < FEWEST_NEW_WORDS and not self.material.reading(line.notes[0]).reports
        )
        is_a_mention = self.substance.news(line) < MERE_MENTION or self.substance.is_procedure(line)
        return is_on_an_agenda(line) or is_a_mention or (says_little and not has_figure(line.text))

    def is_bare(self, line: Line) -> bool:
        """It may say who spoke of the subject, and of what else, but it tells no news."""
        if line.entry or self.material.reading(line.notes[0]).reports:
            return False
        is_talk = all(_TALKED.search(sentence) for sentence in sentences(line.text))
        return is_talk and not (self.substance.tells(line) and _GOES_ON.search(line.text))

    def ranked(self, lines: list[Line], besides: Iterable[Line] = ()) -> list[Line]:
        """A history should cover many days, so each further line of one day counts for less."""
        told, weighed = Counter(line.day for line in besides), []
        most = max(MOST_OF_A_DAY, A_HISTORY / max(len({line.day for line in lines}), 1))
        for weight, line in sorted(((self.of(line), line) for line in lines), key=lambda pair: -pair[0]):
            if not line.day or told[line.day] < most:
                weighed.append((weight * (0.6 ** told[line.day] if line.day else 1), line))
            told[line.day] += 1
        return [line for _, line in sorted(weighed, key=lambda pair: -pair[0])]

    def of(self, line: Line) -> float:
        reading, focus = self.material.reading(line.notes[0]), self.material.focus.get(line.notes[0].id)
        news = math.fsum(1 / self.counts[stem] for stem in line.stems - self.common if self.counts[stem])
        weight = 1.5 if reading.reports or has_figure(line.text) else 1.0
        weight *= 0.5 if line.entry and not line.entry.outcome else 0.25 + self.substance.news(line)
        weight *= (focus.strength if focus else 1) * (0.2 if self.is_routine(line) else 1)
        # On one page, a long line costs the room of two short ones.
        return math.log(2 + min(news, 8)) * weight / (1 + len(line.stems) / 60)


def without_repeated_titles(lines: list[Line]) -> list[Line]:
    """Minutes give "PEP 8 (Style Guide for Python Code)" in full every time. One page needs it once."""
    given: set[str] = set()
    shortened = []
    for line in lines:
        text = line.text
        for name, title in _titles_in(line):
            text = text.replace(title, name) if name in given else text
            given.add(name)
        shortened.append(replace(line, text=text))
    return shortened


def titled(lines: list[Line]) -> str:
    """What they are about, with its title if it is an identifier and one of them gives that."""
    matter = matter_of(lines[-1])
    titles = (title for line in lines for name, title in _titles_in(line) if subject_key(name) == subject_key(matter))
    return re.sub(r" ?\( ?(.*)\)$", r": \1", next(titles, "")) or matter


def _titles_in(line: Line) -> Iterator[tuple[str, str]]:
    """Each identifier, alone and with the title that is bracketed after it, or that a link shares with it."""
    labels = [tidy(note.text[start:end]) for note in line.notes for start, end, *_ in note.layout.get("links", ())]
    for code in identifiers_in(line.text):
        name, rest = line.text[code.start : code.end], line.text[code.start :]
        if bracketed := _TITLE.match(line.text, code.end):
            yield name, line.text[code.start : bracketed.end()]
        elif label := next((each for each in labels if rest.startswith(each) and word_count(each) > 3), ""):
            yield name, label.rstrip(",. ")


def without_routine(lines: list[Line], novelty: Novelty) -> list[Line]:
    """Each run of lines that say only that the subject came up becomes its first, with the others' days and notes."""
    telling_days = {line.day for line in lines if not novelty.is_routine(line)}
    runs: list[list[Line]] = []
    for line in lines:
        if not novelty.is_routine(line):
            runs.append([line])
        elif line.day not in telling_days:
            last = runs[-1][0] if runs else None
            if last and novelty.is_routine(last) and last.notes[0].internal == line.notes[0].internal:
                runs[-1].append(line)
            else:
                runs.append([line])
    return [_as_one(run) for run in runs]


def with_mentions_folded(lines: list[Line], novelty: Novelty) -> list[Line]:
    """Lines that say only that the subject came up become their first, with the others' days and notes."""
    bare = [line for line in lines if line.when and not line.notes[0].internal and novelty.is_bare(line)]
    if len(bare) < 2:
        return lines
    first, *others = bare
    *days, last = [str(day) for day in dict.fromkeys(line.when for line in others) if day != first.when] or [""]
    again = " and ".join(filter(None, (", ".join(days), last)))
    notes = (note for line in others for note in line.notes)
    one = replace(first, remarks=(f"It came up again: {again}.",) * bool(again), context=(*first.context, *notes))
    return [one if line is first else line for line in lines if not any(line is other for other in others)]


def _as_one(run: list[Line]) -> Line:
    first, last = run[0], run[-1]
    days = len({line.day for line in run}) - 1
    text = f"On the agenda: {first.text.rstrip('.')}." if is_on_an_agenda(first) else first.text
    again = f"on {last.when}" if days == 1 else f"on {counted(days, 'more day')}, up to {last.when}"
    others = tuple(note for line in run[1:] for note in line.notes)
    remarks = (f"It came up again {again}.",) if days else ()
    return replace(first, text=text, remarks=remarks, context=(*first.context, *others))
