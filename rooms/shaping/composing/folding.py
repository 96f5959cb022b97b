"""Near-repeats fold into one line, which rests on all their notes."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import reduce

from loomworks.language.amounts import find_amounts
from loomworks.language.identifiers import find_identifiers
from loomworks.language.negation import has_negation
from loomworks.language.sentences import sentences
from loomworks.language.words import plain_words
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.likeness import swap_a_word
from rooms.memory.readings.vocabulary import Kind, Outcome
from rooms.shaping.composing.parts import Line

MOST_COMPARED = 40
SAME_WORDS = 0.45  # Of the shorter line, where minutes list a decision that their own text has already told.
FEWEST_WORDS = 6
DECIDING = frozenset(stems("agreed decided resolved discussion"))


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
        kept[twin[0]] = _resting_on_both(fuller, other)
    return kept


def as_in_the_register(lines: list[Line]) -> list[Line]:
    """Wordings that the register lists as one decision are one line: a person's, the formal one, or the fullest."""
    wordings: dict[Hashable, list[Line]] = defaultdict(list)
    for line in lines:
        wordings[(line.entry and line.entry.listed_as) or id(line), line.notes[0].internal].append(line)
    return [reduce(_resting_on_both, sorted(own, key=_authority, reverse=True)) for own in wordings.values()]


def _authority(line: Line) -> tuple[bool, bool, int]:
    return bool(line.entry and line.entry.vouched_for), bool(line.entry and line.entry.is_listed), len(line.text)


def without_retellings(lines: list[Line]) -> list[Line]:
    """Minutes tell an entry in their text, and list it again at the end. Each listed one takes in its likeliest."""
    told: dict[Hashable, list[Line]] = defaultdict(list)
    for line in lines:
        if line.entry and not line.entry.is_listed and not line.entry.vouched_for:
            told[_meeting(line)].append(line)
    kept, taken = [], set()
    for line in lines:
        others = told[_meeting(line)] if line.entry and line.entry.is_listed else []
        shares = [(_share_retold(line, other), at) for at, other in enumerate(others[:MOST_COMPARED])]
        if shares and (best := max(shares))[0] >= SAME_WORDS:
            taken.add(id(other := others.pop(best[1])))
            line = _resting_on_both(line, other)
        kept.append(line)
    return [line for line in kept if id(line) not in taken]


def _meeting(line: Line) -> Hashable:
    return line.notes[0].source_id, line.when, line.notes[0].internal


def _share_retold(listed: Line, told: Line) -> float:
    """None, if each has a name, number or amount that the other lacks, or they do not come to the same."""
    assert listed.entry and told.entry
    texts = [line.text for line in (listed, told)]
    ours, theirs = (set(stems(f"{line.subject} {line.text}")) - DECIDING for line in (listed, told))
    lacking = [_names_and_figures(texts[0]) - theirs, _names_and_figures(texts[1]) - ours]
    outcomes = {listed.entry.outcome, told.entry.outcome} - {Outcome.AGREED}
    owners = [set(stems(line.entry.owner)) for line in (listed, told) if line.entry and line.entry.owner]
    if all(lacking) or len(outcomes) > 1 or (len(owners) == 2 and not owners[0] & owners[1]):
        return 0
    if listed.entry.kind == Kind.DECISION and swap_a_word(*texts):
        return 0
    if has_negation(texts[0]) != has_negation(texts[1]) or listed.entry.state != told.entry.state:
        return 0
    return len(ours & theirs) / max(min(len(ours), len(theirs)), FEWEST_WORDS)


def _names_and_figures(text: str) -> set[str]:
    words = (word for sentence in sentences(text) for word in plain_words(sentence)[1:])
    return set(stems(" ".join(word for word in words if not word.islower())))


def _resting_on_both(line: Line, other: Line) -> Line:
    return replace(
        line,
        subject=line.subject or other.subject,
        remarks=line.remarks or other.remarks,
        context=tuple(dict.fromkeys((*line.context, *other.notes, *other.context))),
    )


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
    few, many = sorted([words, theirs], key=len)
    if line.when != other.when or len(few) < FEWEST_WORDS:
        return False
    return few <= many
