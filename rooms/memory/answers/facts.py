"""The one sentence that answers an English question, or the finding that none does."""

import re
from collections.abc import Sequence

from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, READER, RERANKER, model_status
from loomworks.language.dates import named_dates
from loomworks.language.words import content_terms, terms
from rooms.memory.answers.candidates import MOST_RERANKED, SEARCHED, Candidate, Shortlist, rerank, shortlist
from rooms.memory.answers.claims import UNRELATED, bearing_out, mark_what_says_yes, titles_bearing_out
from rooms.memory.answers.expectations import fit_of, gives_a_reason
from rooms.memory.answers.findings import Finding, quote, quote_title, when_recorded
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.models import AnswerPart, Role
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Form, things_listed
from rooms.memory.answers.surroundings import list_among, with_their_decisions, with_their_reasons

# The reader reads the best few, and no further than this behind the best.
MOST_READ, READ_CHARACTERS, FURTHEST_READ = 5, 1_200, 5
# The reader is very sure that there is no answer whenever the wording differs, so its doubt counts only so far.
LEAST_MARGIN = -6
MOST_NEARBY = 3
MOST_EVIDENCE = 12
MOST_FURTHER, CLOSE_BEHIND, FAR_BEHIND = 12, 2.0, 9.0

# Confidence is a weighted sum, and an answer needs it above 0. A paragraph has some match for nearly any word, so
# there the words that it really shares tell more. With no span to judge, being on the subject has to be enough.
IN_A_NOTE = {"bias": -1.35, "relevance": 0.22, "margin": 0.25, "fit": 0.6, "weakest": 4.0, "coverage": 1.5}
IN_A_PARAGRAPH = {"bias": -1.75, "relevance": 0.32, "margin": 0.1, "fit": 0.2, "weakest": 0.3, "coverage": 4.4}
WITHOUT_SPAN = {
    "bias": -2.5,
    "relevance": 0.4,
    "weakest": 3.0,
    "coverage": 2.0,
    "outcome": 2.0,
    "history": 1.2,
    "record": 3.0,
    "says_yes": 3.0,
}
IN_ANY_CASE = {"explains": 1.2, "near": 1.5, "other_outcome": -1.0, "names_missing": -0.5}
PARAGRAPH = 500
# Added to the reranker's score, to choose among notes that are all on the subject.
FOR_A_DECISION, FOR_THE_OUTCOME, FOR_BEING_NEAR, FOR_BEING_LATEST, FOR_BEING_LATER = 1.5, 2.5, 4.0, 3.0, 0.5
FOR_SETTLING = 2.0
_ASKS_WHAT_WAS_DONE = re.compile(r"\b(?:did we|have we|ha(?:s|ve) been|were)\b(?!.*\b(?:to|be)\b)", re.I)
_INTENDED = re.compile(r"\b(?:to|should|will|would|could|may|might|must) be (?:\w+ly )?(\w+ed)\b", re.I)


def find_fact(inquiry: Inquiry) -> Finding:
    question = inquiry.question
    wording = things_listed(inquiry.wording, today=question.today) if question.enumerates else inquiry.wording
    listed = shortlist(inquiry, words=wording, limit=_notes_searched(inquiry))
    ranked = rerank(wording, listed.candidates, widely=question.enumerates)
    if (question.enumerates or question.many) and _ASKS_WHAT_WAS_DONE.search(question.text):
        ranked = [each for each in ranked if not _only_intends(each, question.text)]
    if question.enumerates and (finding := _whole_list(inquiry, wording, listed, ranked)):
        return finding
    if question.asks_for_a_decision:
        ranked = with_their_decisions(inquiry, ranked, listed.found.rarity)
    if question.why:
        ranked = with_their_reasons(ranked)
    gain = {each: preference(inquiry, each, ranked) for each in ranked}
    ranked.sort(key=lambda each: -each.relevance - gain[each])
    if question.form == Form.TOPIC:
        mark_what_says_yes(inquiry.wording, ranked)
    in_minutes = bool(ranked) and _is_dated(ranked[0])
    by_day = question.form == Form.WHEN and in_minutes
    ranked = list(filter(_is_dated, ranked)) if by_day else ranked
    judged = (
        ranked
        if question.form == Form.TOPIC or (question.asks_history and in_minutes) or question.enumerates
        else _read(inquiry, ranked)
    )
    sure = [each for each in judged if is_sure(inquiry, each)]
    if not sure:
        return nothing_in(listed, ranked)
    best = max(sure, key=lambda each: confidence(inquiry, each) + WITHOUT_SPAN["relevance"] * gain[each])
    parts = [_quote(inquiry, listed, best)]
    if question.enumerates or (question.many and in_minutes):
        further = [each for each in as_good_as_the_best(inquiry, ranked) if each is not best]
    else:
        close = (each for each in ranked if each is not best and each.relevance >= best.relevance - CLOSE_BEHIND)
        further = [each for each in close if (question.many or question.form == Form.TOPIC) and is_sure(inquiry, each)]
    parts += [_quote(inquiry, listed, each, Role.ALSO) for each in further[:MOST_FURTHER]]
    start, end = parts[0]["mark"] or (0, 0)
    names_its_day = named_dates(parts[0]["quotation"][start:end])
    lead = when_recorded(best.passage) if by_day and not names_its_day else ""
    evidence = [best, *(each for each in ranked if each is not best and each.hit.relevant)]
    passages = [each.passage for each in evidence[:MOST_EVIDENCE]]
    return Finding(parts, lead=lead, remarks=notices(listed), evidence=passages, settled=not listed.found.pending)


def _notes_searched(inquiry: Inquiry) -> int:
    """Loading notes is most of the work besides the models'. Spare ones are needed only if checks will remove many."""
    if inquiry.question.enumerates:
        return 2 * SEARCHED
    return SEARCHED if inquiry.anchors.names or inquiry.anchors.periods or inquiry.required else MOST_RERANKED


def _whole_list(inquiry: Inquiry, wording: str, listed: Shortlist, ranked: Sequence[Candidate]) -> Finding | None:
    """The notes that bear the question out, or else a list that a file has ready."""
    rarity = listed.found.rarity
    members = bearing_out(wording, ranked, rarity)
    files = {each.passage.file for each in members}
    others = (Passage(hit.version) for hit in listed.found.hits if hit.version.assertion.source_id not in files)
    titled = [each for each in titles_bearing_out(wording, others) if inquiry.anchors.admit(each)]
    if titled or len(members) > 1:
        told = {each.file for each in titled}
        rest = [each for each in ranked if each not in members and each.passage.file not in told]
        members += [each for each in rest if each.relevance > 0 and is_sure(inquiry, each)]
        passages = [each.passage for each in members]
        parts = [quote(each.passage, each.best_sentence(rarity), role=Role.MEMBER) for each in members]
        parts = sorted([*parts, *map(quote_title, titled)], key=lambda part: part["said_on"])
    else:
        is_relevant = any(each.hit.relevant for each in ranked if each.passage.file == ranked[0].passage.file)
        passages = list_among(inquiry, ranked) if is_relevant else []
        parts = [quote(each, each.first_own_sentence, role=Role.STEP) for each in passages]
    evidence = passages[: 3 * MOST_EVIDENCE]
    return (
        Finding(parts, remarks=notices(listed), evidence=evidence, settled=not listed.found.pending) if parts else None
    )


def signals(inquiry: Inquiry, candidate: Candidate) -> dict[str, float]:
    ranked, agreement = candidate.hit.ranked, _agreement(inquiry, candidate)
    return {
        "bias": 1,
        "relevance": candidate.relevance,
        "margin": max(candidate.span.margin, LEAST_MARGIN) if candidate.span else 0,
        "fit": fit_of(candidate.span.text, inquiry.question, sentence=_words_read(candidate)) if candidate.span else 0,
        "weakest": ranked.weakest,
        "coverage": ranked.coverage,
        "record": ranked.cosine * candidate.settles,
        "says_yes": candidate.says_yes is not None,
        "explains": _explains(candidate) if inquiry.question.why else 0,
        "outcome": agreement,
        "other_outcome": agreement < 0 and bool(candidate.decisions),
        "history": _is_dated(candidate) and inquiry.question.asks_history,
        "near": _is_near(inquiry, candidate),
        "names_missing": inquiry.anchors.names_missing(candidate.passage),
    }


def confidence(inquiry: Inquiry, candidate: Candidate) -> float:
    found = signals(inquiry, candidate)
    with_span = IN_A_PARAGRAPH if len(candidate.reading) > PARAGRAPH else IN_A_NOTE
    weights = IN_ANY_CASE | (with_span if candidate.span else WITHOUT_SPAN)
    return sum(weight * found[name] for name, weight in weights.items())


def is_sure(inquiry: Inquiry, candidate: Candidate) -> bool:
    if candidate.span is None and local.reranker() is None:
        return candidate.hit.relevant
    return confidence(inquiry, candidate) > 0


def as_good_as_the_best(inquiry: Inquiry, ranked: Sequence[Candidate]) -> list[Candidate]:
    """The members of a list, which say the same kind of thing in other words than the question's."""
    if not any(is_sure(inquiry, each) for each in ranked):
        return []
    least = max(max(each.relevance for each in ranked) - FAR_BEHIND, UNRELATED)
    return [each for each in ranked if each.relevance >= least][: MOST_FURTHER + 1]


def preference(inquiry: Inquiry, candidate: Candidate, among: Sequence[Candidate]) -> float:
    question, days = inquiry.question, sorted({each.passage.said_on for each in among})
    lateness = days.index(candidate.passage.said_on) / max(len(days) - 1, 1) * (question.form != Form.WHEN)
    return (
        FOR_A_DECISION * ((question.deciding or question.latest) and bool(candidate.decisions))
        + FOR_SETTLING * candidate.settles
        + FOR_THE_OUTCOME * _agreement(inquiry, candidate)
        + FOR_BEING_NEAR * _is_near(inquiry, candidate)
        + (FOR_BEING_LATEST if question.latest else FOR_BEING_LATER) * lateness
    )


def _agreement(inquiry: Inquiry, candidate: Candidate) -> int:
    """Whether the note went the way that "why did we reject it?" takes for granted."""
    if not inquiry.question.outcome or inquiry.question.form == Form.STATUS:
        return 0
    stated = {outcome for at in candidate.about for outcome in candidate.outcomes(at)}
    return 1 if inquiry.question.outcome in stated else 0 if candidate.decisions and not stated else -1


def _explains(candidate: Candidate) -> int:
    """The reader seldom finds a reason. A note that only says what was done does not say why."""
    if gives_a_reason(_words_read(candidate)):
        return 1
    was_read = candidate.span and candidate.span.margin > LEAST_MARGIN
    return 0 if was_read or len(candidate.about) > 1 else -3


def _is_near(inquiry: Inquiry, candidate: Candidate) -> bool:
    """The note that was last quoted, or one of the same file and day."""
    near, version = inquiry.near, candidate.passage.version
    if near is None or near.assertion.source_id is None:
        return near == version
    return (near.assertion.source_id, near.said_on) == (version.assertion.source_id, version.said_on)


def nothing_in(listed: Shortlist, ranked: Sequence[Candidate]) -> Finding:
    """No answer, with the notes that come nearest."""
    near = [each.passage for each in ranked if each.hit.relevant]
    others = [passage for passage, hit in listed.others.items() if hit.relevant and passage.sentences]
    nearby = []
    for passage in [*near, *others][:MOST_NEARBY]:
        worth = passage.worth_of_sentences(listed.found.rarity)
        nearby.append(quote(passage, worth.index(max(worth)), role=Role.NEARBY))
    waiting = listed.found.pending or model_status(EMBEDDER).pending
    unread = listed.found.notice if waiting else ""
    remarks = [each for each in notices(listed) if each != unread]
    return Finding(nearby=nearby, unread=unread, remarks=remarks, evidence=near[:MOST_EVIDENCE])


def notices(listed: Shortlist) -> list[str]:
    missing = [status.message for status in map(model_status, (RERANKER, READER)) if not status.ready]
    return [*filter(None, [listed.found.notice]), *missing]


def _read(inquiry: Inquiry, ranked: Sequence[Candidate]) -> list[Candidate]:
    if (reader := local.reader()) is None:
        return list(ranked)
    read: list[Candidate] = []
    for candidate in ranked[:MOST_READ]:
        too_long = sum(len(each.reading) for each in [*read, candidate]) > READ_CHARACTERS
        is_settled = any(is_sure(inquiry, each) for each in read) or len(read) > 1
        if read and ((too_long and is_settled) or candidate.relevance < ranked[0].relevance - FURTHEST_READ):
            break
        (candidate.span,) = reader.answers(inquiry.wording, [candidate.reading])
        read.append(candidate)
    return [each for each in read if _sentence_read(each) in (None, *each.about)]


def _only_intends(candidate: Candidate, question: str) -> bool:
    """A path that "should be cleared" is not among those that we cleared."""
    text = " ".join(candidate.passage.sentences)
    intended = set(terms(" ".join(_INTENDED.findall(text)))) - set(terms(_INTENDED.sub(" ", text)))
    return not intended.isdisjoint(content_terms(question))


def _is_dated(candidate: Candidate) -> bool:
    return bool(candidate.passage.said_on) and not candidate.passage.is_typed


def _sentence_read(candidate: Candidate) -> int | None:
    return candidate.passage.sentence_at(candidate.span.start, candidate.stretch) if candidate.span else None


def _words_read(candidate: Candidate) -> str:
    at = _sentence_read(candidate)
    return "" if at is None else candidate.passage.sentences[at]


def _quote(inquiry: Inquiry, listed: Shortlist, candidate: Candidate, role: Role = Role.ANSWER) -> AnswerPart:
    if candidate.span and (at := _sentence_read(candidate)) in candidate.about and at is not None:
        fit = fit_of(candidate.span.text, inquiry.question, sentence=_words_read(candidate))
        is_a_guess = candidate.span.margin <= LEAST_MARGIN and fit < 1 and len(candidate.about) > 1
        return quote(candidate.passage, at, role=role, words="" if is_a_guess else candidate.span.text.strip(" .,;:"))
    decisions = candidate.decisions if inquiry.question.deciding else []
    return quote(candidate.passage, candidate.best_sentence(listed.found.rarity, decisions), role=role)
