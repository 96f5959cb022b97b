"""Where something stands, and how it got there."""

from collections.abc import Sequence
from dataclasses import replace

from loomworks.language.identifiers import find_identifiers
from loomworks.language.words import content_terms, terms
from loomworks.text import counted
from rooms.memory.answers import registers
from rooms.memory.answers.candidates import Candidate, Shortlist, rerank, shortlist
from rooms.memory.answers.facts import MOST_EVIDENCE, is_sure, nothing_in, notices
from rooms.memory.answers.findings import MOST_LISTED, Finding, quote
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.models import AnswerPart, Role
from rooms.memory.answers.outcomes import DEFERRED
from rooms.memory.answers.surroundings import with_their_decisions
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT
from rooms.memory.search.selectors import MOST_RESULTS
from rooms.memory.timeline.selectors import timeline_of

MOST_EARLIER = 3
# How far behind the best note another may be, in the reranker's score, and still be on the same subject.
SAME_SUBJECT = 4.5
_ONLY_TALK = frozenset(terms("discussed discussion reviewed considered talked"))


def find_status(inquiry: Inquiry) -> Finding:
    """The latest outcome, then what has been said since, and the decisions that came before."""
    listed, ranked, on_it = _on_the_subject(inquiry)
    if not on_it:
        return nothing_in(listed, ranked)
    if (named := _named_in(inquiry, listed, on_it[0])) and (finding := find_status(named)).parts:
        return finding
    asks_for_news = inquiry.question.latest and not inquiry.question.deciding and not _only_names_it(inquiry)
    told = [each for each in on_it if not _is_only_talk(listed, each)] if inquiry.question.is_yes_or_no else []
    # A numbered proposal is settled once. Any other subject has many decisions, and stands at the last.
    highest = 0 if asks_for_news else 2 if inquiry.anchors.identifiers else 1
    best = max(told or on_it, key=lambda each: (min(_finality(each), highest), _when(each)))
    in_order = sorted(on_it, key=_when, reverse=True)
    day = best.passage.said_on
    later = [each for each in in_order if day and each.passage.said_on > day][:1]
    earlier = [each for each in in_order if each.decisions and each.passage.said_on and each.passage.said_on < day]
    parts = [
        _quote(listed, best, Role.ANSWER),
        *(_quote(listed, each, Role.LATER) for each in later),
        *(_quote(listed, each, Role.EARLIER) for each in earlier[:MOST_EARLIER]),
    ]
    undecided = inquiry.question.deciding and day and not _finality(best)
    if undecided and _is_only_talk(listed, best):
        return nothing_in(listed, in_order)
    lead = "I found no decision on it. This is the latest that the record has." if undecided else ""
    evidence = dict.fromkeys(each.passage for each in [best, *later, *earlier, *in_order])
    return Finding(parts, lead=lead, remarks=notices(listed), evidence=list(evidence)[:MOST_EVIDENCE])


def find_timeline(inquiry: Inquiry) -> Finding:
    timeline = timeline_of(engagement=inquiry.engagement, subject=inquiry.question.subject[:SUBJECT_LIMIT])
    moments = [each for each in timeline.moments if (each.version.status.committed_position or 0) <= inquiry.position]
    shown = moments[-MOST_LISTED:]
    passages = registers.passages_of([each.version for each in shown])
    parts = [
        quote(passage, next(at for at, (_, end) in enumerate(passage.spans) if end > moment.start), role=Role.STEP)
        for passage, moment in zip(passages, shown, strict=True)
    ]
    if not parts:
        return Finding()
    count = f"{'' if timeline.complete else 'at least '}{counted(len(moments), 'mention')}"
    cut = f" The latest {len(shown)} are shown." if len(shown) < len(moments) else ""
    evidence = sorted(passages, key=lambda each: not each.entries)[: MOST_EVIDENCE * 3]
    return Finding(parts, lead=f"The record has {count} of it.{cut}", total=len(moments), evidence=evidence)


def _on_the_subject(inquiry: Inquiry) -> tuple[Shortlist, list[Candidate], list[Candidate]]:
    """What was searched, the best of it, and those that are about the subject."""
    subject = inquiry.question.subject
    if _only_names_it(inquiry):  # Then every note that passed the exact checks is about it, and no model is needed.
        listed = shortlist(inquiry, words=subject, limit=MOST_RESULTS)
        return listed, listed.candidates, listed.candidates
    listed = shortlist(inquiry, words=subject)
    ranked = with_their_decisions(inquiry, rerank(subject, listed.candidates), listed.found.rarity)
    sure = [each for each in ranked if is_sure(inquiry, each)]
    on_it = [each for each in sure if each.relevance >= sure[0].relevance - SAME_SUBJECT]
    # Decisions that were read as being on one subject belong together, however differently they are worded.
    asked = set(content_terms(subject))
    names = {name for each in on_it for name in _subjects(each) if asked.issuperset(content_terms(name))}
    return listed, ranked, on_it + [each for each in ranked if each not in on_it and names & _subjects(each)]


def _subjects(candidate: Candidate) -> set[str]:
    entries = candidate.passage.entries if candidate.decisions else ()
    return {entry.subject for entry in entries if entry.kind == "decision" and content_terms(entry.subject)}


def _only_names_it(inquiry: Inquiry) -> bool:
    text, identifiers = inquiry.question.text, inquiry.anchors.identifiers
    named = {term for each in identifiers for term in terms(text[each.start : each.end])}
    return bool(identifiers) and named.issuperset(content_terms(inquiry.question.subject))


def _named_in(inquiry: Inquiry, listed: Shortlist, best: Candidate) -> Inquiry | None:
    """The same question about PEP 659, where it asked about "the specialising PEP" and the best note names that."""
    if inquiry.anchors.identifiers:
        return None
    sentence = best.passage.sentences[best.best_sentence(listed.found.rarity)]
    keys = {each.key for each in find_identifiers(sentence) if each.series in inquiry.question.subject.upper().split()}
    if len(keys) != 1:
        return None
    (key,) = keys
    named = inquiry.asking(replace(inquiry.question, text=key, subject=key))
    return named if named.anchors.identifiers else None


def _finality(candidate: Candidate) -> int:
    """Accepting or rejecting a thing outranks putting it off, which outranks discussing it."""
    decisions = candidate.decisions
    return max(((at in decisions) + bool(candidate.outcomes(at) - {DEFERRED}) for at in candidate.about), default=0)


def _is_only_talk(listed: Shortlist, candidate: Candidate) -> bool:
    sentence = candidate.passage.sentences[candidate.best_sentence(listed.found.rarity)]
    is_an_item = candidate.passage.version.layout.get("lead_in")  # "Discussed the roof: it will be replaced."
    own_words = sentence.partition(": ")[2] if is_an_item else ""
    only_talks = not _ONLY_TALK.isdisjoint(terms(own_words if len(content_terms(own_words)) > 5 else sentence))
    return only_talks and not _finality(candidate)


def _when(candidate: Candidate) -> tuple[str, bool, float, int]:
    passage = candidate.passage
    return passage.said_on, candidate.settles, round(candidate.relevance), passage.version.display_number


def _quote(listed: Shortlist, candidate: Candidate, role: Role) -> AnswerPart:
    settling: Sequence[int] = [at for at in candidate.decisions if candidate.outcomes(at)] or candidate.decisions
    return quote(candidate.passage, candidate.best_sentence(listed.found.rarity, settling), role=role)
