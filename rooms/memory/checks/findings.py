"""How each sentence stands against the record: find the notes that may bear on it, compare, and weigh."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.inference.comparison import Comparison, Excerpt, Obstacle, Standard, compare, model_is_here
from loomworks.inference.comparison.claude import ask_claude
from loomworks.language.detection import reads_as_english
from rooms.memory.checks.reports import Citation, Finding
from rooms.memory.checks.sentences import LONGEST_SENTENCE
from rooms.memory.excerpts import excerpt_of
from rooms.memory.models import CORRECTIONS, AssertionVersion
from rooms.memory.neighbours import Neighbours
from rooms.memory.search.selectors import search_notes
from rooms.memory.selectors import tally_of, versions_in

CANDIDATES = 8
SHOWN_TO_CLAUDE = 3
MOST_CORRECTIONS = 5_000
MOST_SOURCES = 3
QUESTION = "A question states nothing to check."
TOO_LONG = f"It runs to over {LONGEST_SENTENCE:,} characters without a full stop."


@dataclass
class Weighing:
    sentence: str
    notes: list[AssertionVersion]
    comparisons: list[Comparison]
    unchecked: str = ""


def find_standing(
    *, engagement: Engagement, person: Person, sentences: Sequence[str], notes: Sequence[AssertionVersion] | None = None
) -> list[Finding]:
    """Against `notes`, or else the whole record. It may call Claude, so call it outside any transaction."""
    evidence = Evidence(engagement, notes)
    weighings = [_weigh(sentence, evidence) for sentence in sentences]
    _hear_claude(weighings, person)
    return [_finding(each, evidence) for each in weighings]


class Evidence:
    def __init__(self, engagement: Engagement, named: Sequence[AssertionVersion] | None) -> None:
        self.engagement, self.named = engagement, named
        self.standard = Standard.CHOSEN if named is not None and len(named) <= CANDIDATES else Standard.FOUND

    def saved(self, sentence: str) -> list[AssertionVersion]:
        if self.named is None:
            found = search_notes(engagement=self.engagement, query=sentence, limit=CANDIDATES)
            return [hit.version for hit in found.hits]
        return list(self.named) if len(self.named) <= CANDIDATES else self._named.of(sentence, limit=CANDIDATES)

    def corrected(self, sentence: str) -> list[AssertionVersion]:
        return self._corrections.of(sentence, limit=MOST_SOURCES) if self.named is None else []

    @cached_property
    def _named(self) -> Neighbours:
        return Neighbours(self.named or ())

    @cached_property
    def _corrections(self) -> Neighbours:
        if not tally_of(self.engagement).corrections:
            return Neighbours(())
        return Neighbours(
            versions_in(self.engagement, *CORRECTIONS).order_by("-status__ended_position")[:MOST_CORRECTIONS]
        )


def _weigh(sentence: str, evidence: Evidence) -> Weighing:
    if sentence.endswith(("?", "？")):
        return Weighing(sentence, [], [], QUESTION)
    if len(sentence) > LONGEST_SENTENCE:
        return Weighing(sentence, [], [], TOO_LONG)
    notes = evidence.saved(sentence)
    comparisons = compare(Excerpt(sentence), [excerpt_of(note) for note in notes], standard=evidence.standard)
    obstacle = Obstacle.NO_MODEL if not model_is_here() else None if reads_as_english(sentence) else Obstacle.LANGUAGE
    return Weighing(sentence, notes, comparisons, (obstacle or comparisons[0].obstacle or "") if notes else "")


def _hear_claude(weighings: Sequence[Weighing], person: Person) -> None:
    """On each sentence's nearest notes, and on any that the local model made something of."""
    asked = [
        (weighing, at)
        for weighing in weighings
        if not any(each.supports and each.strength == 1 for each in weighing.comparisons)
        for at, each in enumerate(weighing.comparisons)
        if each.strength < 1 and (at < SHOWN_TO_CLAUDE or each.strength)
    ]
    pairs = [(Excerpt(weighing.sentence), excerpt_of(weighing.notes[at])) for weighing, at in asked]
    for place, comparison in ask_claude(pairs, person=person, purpose="check").items():
        weighing, at = asked[place]
        weighing.comparisons[at] = comparison
        if at == 0:
            weighing.unchecked = ""


def _finding(weighing: Weighing, evidence: Evidence) -> Finding:
    judged = sorted(zip(weighing.notes, weighing.comparisons, strict=True), key=lambda pair: -pair[1].strength)
    # Support that an outsider may be shown comes first, so that "only internal" is said only when it is so.
    support = sorted((pair for pair in judged if pair[1].supports), key=lambda pair: pair[0].assertion.is_internal)
    against = [pair for pair in judged if pair[1].contradicts]
    # Another figure may be another day's, and is only a warning. The same words with a "not" outweigh a paraphrase.
    denied = any(each.strength == 1 and each.difference == "polarity" for _, each in against)
    is_supported = any(each.strength == 1 or not denied for _, each in support)
    cited = support[:MOST_SOURCES] + against[:1] if is_supported else against[:MOST_SOURCES] + support[:1]
    if not support and weighing.unchecked not in (QUESTION, TOO_LONG):
        old = evidence.corrected(weighing.sentence)
        compared = compare(Excerpt(weighing.sentence), [excerpt_of(note) for note in old], standard=Standard.CITED)
        cited += [pair for pair in zip(old, compared, strict=True) if pair[1].supports][:1]
    return Finding(
        verdict="supported" if is_supported else "contradicted" if against else "not_in_record",
        citations=[Citation(version=str(note.id), span=each.span, supports=each.supports) for note, each in cited],
        unchecked="" if support or against else str(weighing.unchecked),
        by_claude=bool(cited) and cited[0][1].by_claude,
    )
