"""Search, then the exact checks, then the reranker: the English notes that may answer an English question."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from loomworks.inference import local
from loomworks.inference.local import AnswerSpan
from loomworks.language.detection import is_in_another_language, reads_as_english
from rooms.memory.answers import registers
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.outcomes import SETTLING, outcomes_stated
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Form
from rooms.memory.search.selectors import MOST_RESULTS, Found, Hit

SEARCHED = 40
SEARCHED_NEARBY = 6
CLOSE_IN_EVIDENCE = 0.3
# The reranker's time goes by the character, so it reads many short notes or a few long ones.
RERANKED_CHARACTERS, FEWEST_RERANKED, MOST_RERANKED = 3_600, 4, 24
# Stands in for the reranker while it is missing: search's evidence, stretched over the same range.
EVIDENCE_SCALE, EVIDENCE_ZERO = 10, 0.9


@dataclass(eq=False)
class Candidate:
    passage: Passage
    hit: Hit
    about: list[int]
    stretch: range
    relevance: float = 0
    span: AnswerSpan | None = None
    # It is the decision of a decision record, and is judged by all that was found in its file.
    settles: bool = False
    # The sentence that bears out a question of yes or no.
    says_yes: int | None = None

    @property
    def reading(self) -> str:
        return self.passage.reading(self.stretch)

    @property
    def decisions(self) -> list[int]:
        """The sentences that record a decision on what was asked about."""
        entries = (entry for entry in self.passage.entries if entry.kind == "decision")
        return [at for entry in entries for at in self.passage.sentences_of(entry) if at in self.about]

    def outcomes(self, at: int) -> set[str]:
        read = {entry.outcome for entry in self.passage.entries if at in self.passage.sentences_of(entry)}
        return read & set(SETTLING) or {outcome for outcome, _ in outcomes_stated(self.passage.sentences[at])}

    def best_sentence(self, rarity: Mapping[str, float], among: Iterable[int] = ()) -> int:
        if self.says_yes is not None:
            return self.says_yes
        worth = self.passage.worth_of_sentences(rarity)
        return max(among or self.about, key=worth.__getitem__)


@dataclass(frozen=True)
class Shortlist:
    """`others` are the hits that failed the exact checks, or are in another language."""

    found: Found
    candidates: list[Candidate]
    others: dict[Passage, Hit]


def shortlist(inquiry: Inquiry, *, words: str, limit: int = SEARCHED) -> Shortlist:
    question = inquiry.question
    wants_news = question.latest or question.form == Form.STATUS
    found = inquiry.search(words, limit=MOST_RESULTS if wants_news else limit)
    nearby = inquiry.search_nearby("because, the reason" if question.why else words, limit=SEARCHED_NEARBY)
    lists = [found.hits[:limit], nearby]
    if wants_news:
        lists.append(_latest(found.hits))
    if question.deciding or question.form == Form.STATUS:
        lists.append(_among(inquiry, words, registers.noting(inquiry.engagement, "decision"), limit=limit // 2))
    if question.days:
        lists.append(_among(inquiry, words, registers.said_in(inquiry.engagement, question.days), limit=limit // 2))
    hits = inquiry.passages(filter(None, chain.from_iterable(zip_longest(*lists))))
    candidates, others = [], {}
    for passage, hit in hits.items():
        if _is_english(passage, found) and inquiry.admits(passage):
            about = inquiry.anchors.sentences_about(passage)
            candidates.append(Candidate(passage, hit, about, passage.stretch(found.rarity)))
        elif not passage.is_boilerplate:
            others[passage] = hit
    return Shortlist(found, candidates, others)


def rerank(words: str, candidates: list[Candidate], *, widely: bool = False) -> list[Candidate]:
    """As many as the time allows, best first. A list is given twice the time."""
    kept: list[Candidate] = []
    characters = 0
    for candidate in candidates[: MOST_RERANKED * (1 + widely)]:
        length = len(candidate.reading)
        characters += length
        if characters > RERANKED_CHARACTERS * (1 + widely) and len(kept) >= FEWEST_RERANKED:
            break
        kept.append(candidate)
    if reranker := local.reranker():
        scores = reranker.scores(words, [each.reading for each in kept]).tolist()
    else:
        scores = [EVIDENCE_SCALE * (each.hit.evidence - EVIDENCE_ZERO) for each in kept]
    for candidate, score in zip(kept, scores, strict=True):
        candidate.relevance = score
    return sorted(kept, key=lambda each: -each.relevance)


def _latest(hits: Sequence[Hit]) -> list[Hit]:
    """The last word on a subject with a long history is seldom among its best matches."""
    least = max((hit.evidence for hit in hits), default=0) - CLOSE_IN_EVIDENCE
    close = (hit for hit in hits if hit.evidence >= least and hit.version.said_on)
    return sorted(close, key=lambda hit: hit.version.said_on or "", reverse=True)[:SEARCHED_NEARBY]


def _among(inquiry: Inquiry, words: str, positions: list[int], *, limit: int) -> list[Hit]:
    return inquiry.search(words, limit=limit, among=positions).hits if positions else []


def _is_english(passage: Passage, found: Found) -> bool:
    text = passage.version.content
    return reads_as_english(text) if found.has_other_languages else not is_in_another_language(text)
