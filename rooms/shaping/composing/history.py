"""The dated moments of a subject, and which of them say something new."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from loomworks.text import counted
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.registers import is_on_an_agenda
from rooms.shaping.composing.salience import has_figure

FEWEST_NEW_WORDS = 3
_TITLE = re.compile(r"(?<=\d) ?\( ?[A-Z][^()\d]{20,90}\)")
COMMON = 0.3  # Of a subject's lines. Words this common in them are its name, or the minutes' own habits.


class Novelty:
    """How much a line says besides naming its subject."""

    def __init__(self, material: Material, lines: list[Line]) -> None:
        self.material = material
        self.counts = Counter(stem for line in lines for stem in line.stems)
        self.common = {stem for stem, count in self.counts.items() if count > max(2, COMMON * len(lines))}
        self.common.update(stems(material.about))

    def is_routine(self, line: Line) -> bool:
        """It says only that the subject came up."""
        if line.entry or self.material.reading(line.notes[0]).reports:
            return False
        return is_on_an_agenda(line) or (len(line.stems - self.common) < FEWEST_NEW_WORDS and not has_figure(line.text))

    def ranked(self, lines: list[Line], besides: Iterable[Line] = ()) -> list[Line]:
        """A history should cover many days, so each further line of one day counts for less."""
        told, weighed = Counter(line.day for line in besides), []
        for weight, line in sorted(((self.of(line), line) for line in lines), key=lambda pair: -pair[0]):
            weighed.append((weight * (0.6 ** told[line.day] if line.day else 1), line))
            told[line.day] += 1
        return [line for _, line in sorted(weighed, key=lambda pair: -pair[0])]

    def of(self, line: Line) -> float:
        reading, focus = self.material.reading(line.notes[0]), self.material.focus.get(line.notes[0].id)
        news = math.fsum(1 / self.counts[stem] for stem in line.stems - self.common if self.counts[stem])
        weight = 1.5 if reading.reports or has_figure(line.text) else 1.0
        weight *= (focus.strength if focus else 1) * (0.2 if self.is_routine(line) else 1)
        # On one page, a long line costs the room of two short ones.
        return math.log(2 + min(news, 8)) * weight / (1 + len(line.stems) / 60)


def without_repeated_titles(lines: list[Line]) -> list[Line]:
    """Minutes give "PEP 8 (Style Guide for Python Code)" in full every time. One page needs it once."""
    counts = Counter(match[0] for line in lines for match in _TITLE.finditer(line.text))
    return [replace(line, text=_TITLE.sub(lambda m: "" if counts[m[0]] > 2 else m[0], line.text)) for line in lines]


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


def _as_one(run: list[Line]) -> Line:
    first, last = run[0], run[-1]
    days = len({line.day for line in run}) - 1
    text = f"On the agenda: {first.text}" if is_on_an_agenda(first) else first.text
    again = f"on {last.when}" if days == 1 else f"on {counted(days, 'more day')}, up to {last.when}"
    others = tuple(note for line in run[1:] for note in line.notes)
    remarks = (f"It came up again {again}.",) if days else ()
    return replace(first, text=text, remarks=remarks, context=(*first.context, *others))
