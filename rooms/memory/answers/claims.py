"""A question turned into a claim, and the sentences that bear it out: "which sponsors have we met?", "may I park?"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from loomworks.inference import local
from loomworks.language.dates import find_dates, without_dates
from loomworks.language.words import content_terms, plain_words, terms
from rooms.memory.answers.candidates import Candidate
from rooms.memory.answers.outcomes import outcome_asked, outcomes_stated
from rooms.memory.answers.passages import Passage

MOST_JUDGED = 40
MOST_NOTES, MOST_SENTENCES = 2, 10
ENTAILED, UNRELATED = 0.75, -8.0
_ASKS_WHICH = re.compile(
    r"^(?:which|what) (?P<things>.*?) ?\b(?:(?:did|do|does)|(?P<verb>have|has|had|were|are|got)) "
    r"(?:(?P<doer>we|i|they|the \w+) )?(?P<rest>.+?)\W*$",
    re.I,
)
_ASKS_WHETHER = re.compile(
    r"^(?:do|does|did|(?P<verb>is|are|was|were|has|have|can|could|will|would|should|must|may)) "
    r"(?P<doer>(?:(?:the|an?|our|my) )?\S+) (?P<rest>.+?)\W*$",
    re.I,
)


def as_claim(question: str) -> str:
    """Such as "We have met sponsors". The model forgives its grammar. Empty if the question has another shape."""
    if asked := _ASKS_WHETHER.match(question):
        return _sentence(asked["doer"], (asked["verb"] or "").lower(), asked["rest"])
    if not (asked := _ASKS_WHICH.match(question)):
        return ""
    things, verb, doer, rest = asked["things"] or "something", asked["verb"], asked["doer"], asked["rest"]
    return _sentence(doer, verb, rest, things) if doer else _sentence(things, verb, rest)


def mark_what_says_yes(question: str, ranked: Sequence[Candidate]) -> None:
    """The sentence that answers "may we nominate ourselves?" need not be the one with most of its words."""
    decided = {each.passage.file for each in ranked if each.settles}  # The rest of such a file tells how it was before.
    current = [each for each in ranked if each.settles or each.passage.file not in decided]
    related = [(each, at) for each in current[:MOST_NOTES] if each.relevance > UNRELATED for at in each.about]
    related = [(each, at) for each, at in related if at in each.stretch][:MOST_SENTENCES]
    support = _support(question, [each.passage.sentences[at] for each, at in related])
    for each, at in sorted(related, key=lambda pair: support[pair[0].passage.sentences[pair[1]]]):
        if support[each.passage.sentences[at]] >= ENTAILED:
            each.says_yes = at


def _support(question: str, premises: Sequence[str]) -> dict[str, float]:
    """How surely each premise bears the question out; 0 where that cannot be judged."""
    support: dict[str, float] = defaultdict(float)
    distinct = list(dict.fromkeys(premises))
    if distinct and (claim := as_claim(question)) and (entailer := local.entailer()):
        verdicts = entailer.probabilities([(each, claim) for each in distinct])
        support.update(zip(distinct, (each.entailment for each in verdicts), strict=True))
    return support


def bearing_out(question: str, ranked: Sequence[Candidate], rarity: Mapping[str, float]) -> list[Candidate]:
    """The reranker knows what a note is about. Only entailment tells a meeting that was held from one planned."""
    related = [each for each in ranked[:MOST_JUDGED] if each.relevance > UNRELATED]
    support = _support(question, [each.passage.sentences[each.best_sentence(rarity)] for each in related])
    members = [each for each in related if support[each.passage.sentences[each.best_sentence(rarity)]] >= ENTAILED]
    return _of_the_things_asked_for(question, members)


def _of_the_things_asked_for(question: str, members: list[Candidate]) -> list[Candidate]:
    """The model heeds the verb, and takes a cancelled order for a cancelled meeting. So where the notes have the
    question's own word for the things, one that lacks it is about something else."""
    asked = _ASKS_WHICH.match(question)
    things = set(content_terms(asked["things"])) if asked else set()
    naming = [each for each in members if things & set(terms(f"{each.passage.lead_in} {each.passage.version.content}"))]
    return naming if len(naming) > 1 else members


def titles_bearing_out(question: str, passages: Iterable[Passage]) -> list[Passage]:
    """All that the minutes of "6 August (cancelled)" say is in their title. One note of each such file."""
    asked = set(content_terms(question))
    titled = {each.file: each for each in passages if each.version.heading and find_dates(each.version.heading[0])}
    titles = {each: " ".join(plain_words(without_dates(each.version.heading[0]))) for each in titled.values()}
    titles = {each: title for each, title in titles.items() if not asked.isdisjoint(terms(title))}
    support = _support(question, list(titles.values())[:MOST_JUDGED])
    went = outcome_asked(question)
    return [
        each for each, title in titles.items() if support[title] >= ENTAILED or went in dict(outcomes_stated(title))
    ]


def _sentence(*parts: str | None) -> str:
    words = " ".join(filter(None, parts))
    return f"{words[0].upper()}{words[1:]}."
