"""Near-repeats fold into one line, which rests on all their notes."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from loomworks.language.amounts import find_amounts
from loomworks.language.identifiers import find_identifiers
from loomworks.language.negation import has_negation
from loomworks.language.words import plain_words
from rooms.shaping.composing.parts import Line

MOST_COMPARED = 40
SAME_WORDS = 0.7  # Of the shorter line, where minutes list a decision that their own text has already told.
FEWEST_WORDS = 6


def folded(lines: list[Line], *, across_days: bool = False) -> list[Line]:
    """The fuller wording stands, on the earlier day."""
    kept: list[Line] = []
    alike: dict[Hashable, list[tuple[int, frozenset[str]]]] = defaultdict(list)
    for line in lines:
        words, peers = line.stems, alike[_particulars(line, across_days)]
        twin = next((peer for peer in peers[-MOST_COMPARED:] if _repeats(line, words, kept[peer[0]], peer[1])), None)
        if twin is None:
            peers.append((len(kept), words))
            kept.append(line)
            continue
        first = kept[twin[0]]
        fuller, other = (line, first) if len(words) > len(twin[1]) and line.when == first.when else (first, line)
        kept[twin[0]] = replace(
            fuller,
            subject=fuller.subject or other.subject,
            remarks=fuller.remarks or other.remarks,
            context=tuple(dict.fromkeys((*fuller.context, *other.notes, *other.context))),
        )
    return kept


def _particulars(line: Line, across_days: bool) -> Hashable:
    """Lines that differ in any of these say different things. A public line never rests on an internal one."""
    entry = line.entry
    return (
        None if across_days else line.when,
        line.notes[0].internal,
        frozenset(each.key for each in find_identifiers(line.text)),
        frozenset((each.value, each.unit.name) for each in find_amounts(line.text)),
        has_negation(line.text),
        entry and (entry.kind, entry.outcome, entry.owner, entry.due_on, entry.state),
    )


def _repeats(line: Line, words: frozenset[str], other: Line, theirs: frozenset[str]) -> bool:
    if line.subject and other.subject and line.subject != other.subject:
        return False
    if words == theirs:
        return bool(words) or line.text == other.text
    (short, few), (long, _) = sorted([(line, words), (other, theirs)], key=lambda pair: len(pair[1]))
    if line.when != other.when or len(few) < FEWEST_WORDS:
        return False
    shared = len(words & theirs)
    names = {word for word in plain_words(short.text)[1:] if word[0].isupper()}
    is_listed_again = line.entry and line.notes[0].heading != other.notes[0].heading
    enough = SAME_WORDS * len(few) if is_listed_again else len(few)
    return shared >= enough and names <= set(plain_words(long.text))
