"""Answers that are lists: a register or a part of one, and what happened in a period. Each has its true count."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from django.db.models import Case, QuerySet, When

from loomworks.language.dates import long_date, named_dates
from loomworks.language.identifiers import identifier_keys
from loomworks.language.periods import Days, calendar_period, days_asked_about
from loomworks.language.words import content_terms, plain_words, terms
from loomworks.text import counted
from rooms.memory.answers import registers
from rooms.memory.answers.candidates import Candidate, rerank
from rooms.memory.answers.facts import MOST_EVIDENCE, as_good_as_the_best
from rooms.memory.answers.findings import MOST_LISTED, Finding, quote, quote_entry
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.models import AnswerPart, Role
from rooms.memory.answers.outcomes import outcomes_stated
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Question
from rooms.memory.readings.models import Entry
from rooms.memory.readings.selectors import by_day, entries, said_between
from rooms.memory.readings.vocabulary import EntryState, Kind, Outcome
from rooms.memory.search.selectors import MOST_RESULTS
from rooms.memory.selectors import standing_versions

# A period's other notes are shown only while there is room beside its decisions and actions.
ROOM_FOR_OTHERS = 40
MOST_UNLISTED = 8
_UNDERTAKES = (
    r"(?: [A-Z]\w+)?(?:(?:,| and|, and) [A-Z]\w+){0,3}\)?,? (?:will|to|is going to|volunteered|offered|agreed to)\b"
)
# Whatever was accepted or rejected was one of these, though its minute seldom says so.
ANY_BUSINESS = frozenset(terms("proposals ideas suggestions motions options matters"))
NOUNS = {Kind.DECISION: "decision", Kind.ACTION: "action", Kind.RISK: "risk", Kind.QUESTION: "open question"}


def find_in_register(inquiry: Inquiry) -> Finding:
    question = inquiry.question
    days = _days(inquiry)
    rows = _entries(inquiry, Kind(question.kind), days)
    if question.state == "overdue":
        rows = rows.filter(state=EntryState.OPEN, due_on__lt=question.today)
    elif question.kind != Kind.DECISION and (
        state := question.state or ("open" if question.kind == "question" else "")
    ):
        rows = rows.filter(state=state)
    rows, owner, subject = _owned(inquiry, rows)
    went = question.outcome if question.kind == Kind.DECISION else ""
    if went and ANY_BUSINESS.issuperset(content_terms(subject)):
        subject = ""
    # To approve a release is to agree to it. To accept an RFC is more than to agree something about it.
    if went == Outcome.ACCEPTED and len(subject.split()) > 1:
        rows = rows.filter(outcome__in=(Outcome.ACCEPTED, Outcome.AGREED, Outcome.SUPERSEDED))
    elif went:
        either = rows.filter(outcome__in=(question.outcome, Outcome.AGREED, Outcome.SUPERSEDED, ""))
        rows = rows.filter(id__in=[entry.id for entry in either if _went(entry, question.outcome)])
    if content_terms(subject):
        found = _about(inquiry, rows, subject)
        total, shown = len(found), found[-MOST_LISTED:]
    else:
        total, shown = rows.count(), list(rows.reverse()[:MOST_LISTED])[::-1]
    state = question.outcome if question.kind == Kind.DECISION else question.state
    noun, whose = NOUNS[Kind(question.kind)], f" for {owner}" if owner else ""
    if not total:
        # That nothing is overdue is known. That nothing was decided on a subject is not: it may have other words.
        is_known = question.kind == Kind.ACTION and state and not content_terms(subject)
        return (
            Finding(lead=f"The record has no {state} {noun}s{whose}{_during(days)}.", total=0)
            if is_known
            else Finding()
        )
    what = f"{counted(total, noun)} ({state})" if state and question.kind != Kind.QUESTION else counted(total, noun)
    cut = f" The latest {len(shown)} are shown." if len(shown) < total else ""
    passages = _passages(shown)
    is_all_theirs = owner and not (question.mine or question.state or cut or content_terms(subject))
    unlisted = []
    if is_all_theirs:
        unlisted = _unlisted(inquiry, owner, days, listed=passages, belongs=partial(_falls_to, owner=owner))
    elif went and not cut:
        known = {key for entry in shown for key in identifier_keys(f"{entry.subject}; {entry.text}")}
        belongs = partial(_went_unlisted, outcome=went, subject=set(content_terms(subject)), known=known)
        unlisted = _unlisted(inquiry, f"{subject} {went}", days, listed=passages, belongs=belongs)
    return Finding(
        [*(quote_entry(passages[entry.version_id], entry) for entry in shown), *unlisted],
        lead=f"The record has {what}{whose}{_during(days)}.{cut}",
        total=total,
        evidence=list(passages.values())[-MOST_EVIDENCE * 3 :],
    )


def find_in_period(inquiry: Inquiry) -> Finding:
    """Decisions and actions first."""
    if (days := _days(inquiry)) is None:
        return Finding()
    # In "catch me up on the architecture decisions", the word before "decisions" describes the whole record.
    subject = "" if inquiry.question.kind else inquiry.question.subject
    notes = standing_versions(inquiry.engagement, as_of=inquiry.position).filter(said_between(*days))
    notes = by_day(notes.filter(reading__engagement=inquiry.engagement, reading__boilerplate=""))
    if content_terms(subject) and (positions := _positions_about(inquiry, subject, days)):
        notes = notes.filter(status__committed_position__in=positions)
    elif inquiry.anchors.identifiers or inquiry.anchors.names:
        return Finding()
    if not (total := notes.count()):
        return Finding()
    rows = entries(inquiry.engagement, note_states=registers.EVER_SAVED, repeats=True).filter(
        version__in=notes.values("id")
    )
    by_kind = Case(*(When(kind=kind, then=place) for place, kind in enumerate(Kind)))
    shown = _first_mentions(list(rows.order_by(by_kind, *rows.query.order_by)[: 5 * MOST_LISTED]))
    counts = Counter(entry.kind for entry in shown)
    shown = shown[:MOST_LISTED]
    passages = _passages(shown)
    rest = list(notes.exclude(id__in=list(passages))[: max(ROOM_FOR_OTHERS - len(shown), 0)])
    others = [each for each in registers.passages_of(rest) if each.sentences]
    kinds = ", ".join(counted(counts[kind], NOUNS[kind]) for kind in Kind if counts[kind])
    cut = f" {len(passages) + len(others)} of the notes are shown." if len(passages) + len(others) < total else ""
    return Finding(
        [quote_entry(passages[entry.version_id], entry) for entry in shown]
        + [quote(each, 0, role=Role.OTHER if shown else Role.NOTE) for each in others],
        lead=f"The record has {counted(total, 'note')}{_during(days)}{f', with {kinds}' if kinds else ''}.{cut}",
        total=total,
        evidence=[*passages.values(), *others][: MOST_EVIDENCE * 3],
    )


def _entries(inquiry: Inquiry, kind: Kind, days: Days | None) -> QuerySet[Entry]:
    asks_when_due = kind == Kind.ACTION and "due" in inquiry.question.text.lower().split()
    rows = registers.standing(inquiry.engagement, kind, position=inquiry.position, days=None if asks_when_due else days)
    return rows.filter(due_on__range=days) if days and asks_when_due else rows


def _days(inquiry: Inquiry) -> Days | None:
    question = inquiry.question
    latest = registers.days_on_record(inquiry.engagement, until=question.today).first()
    if question.last_meeting and not question.days:
        if latest is None:
            return None
        return (latest, question.today) if "since" in question.text.lower() else (latest, latest)
    if question.days and latest and latest < question.days[0] and _names_no_year(question):
        # In minutes that end in 2023, "November" is the last one that they cover.
        return days_asked_about(question.text, today=calendar_period("month", latest)[1])
    return question.days


def _names_no_year(question: Question) -> bool:
    named = named_dates(question.text)
    return bool(named) and not any(each.year for each in named) and not {"this", "last"} & set(terms(question.text))


def _owned(inquiry: Inquiry, rows: QuerySet[Entry]) -> tuple[QuerySet[Entry], str, str]:
    """The rows of the owner whom the question names, that name, and the rest of the subject."""
    question, words = inquiry.question, inquiry.question.subject.split()
    if question.kind != Kind.ACTION:
        return rows, "", question.subject
    if question.mine and inquiry.asker and not inquiry.engagement.is_personal:
        return rows.filter(assignments__person=inquiry.asker), "you", question.subject
    everyone = Entry.objects.filter(engagement=inquiry.engagement).values_list("owner", flat=True).distinct()
    known = {owner: set(terms(owner)) for owner in everyone}
    name = [word for word in words if any(set(terms(word)) <= held for held in known.values())]
    if not name:
        return rows, "", question.subject
    wanted, asked = set(terms(" ".join(name))), {part for each in inquiry.anchors.names for part in each}
    # "Sam" alone on the record may be Sam Patel. "Sam Jones" is not.
    full = wanted | next((set(each) for each in inquiry.anchors.names if wanted & set(each)), set())
    owners = [each for each, held in known.items() if full <= held] or [
        each for each, held in known.items() if held == wanted
    ]
    rest = [word for word in words if word not in name and not set(terms(word)) <= full & asked]
    as_recorded = [word for each in owners[:1] for word in plain_words(each) if set(terms(word)) <= full]
    return rows.filter(owner__in=owners), " ".join(as_recorded), " ".join(rest)


def _unlisted(
    inquiry: Inquiry,
    words: str,
    days: Days | None,
    *,
    listed: Collection[object],
    belongs: Callable[[Passage, int], bool],
) -> list[AnswerPart]:
    """Sentences that look as if they belong, though no such entry was read there. They are shown, and not counted."""
    among = registers.said_in(inquiry.engagement, days) if days else None
    hits = [hit for hit in inquiry.search(words, limit=MOST_RESULTS, among=among).hits if hit.version.id not in listed]
    parts = []
    for passage in registers.passages_of([hit.version for hit in hits]):
        if not any(entry.carried_from for entry in passage.entries):
            found = [at for at in range(len(passage.sentences)) if belongs(passage, at)]
            parts += [quote(passage, at, role=Role.UNLISTED) for at in found[:1]]
    return sorted(parts[:MOST_UNLISTED], key=lambda part: part["said_on"])


def _falls_to(passage: Passage, at: int, *, owner: str) -> bool:
    """They undertake something, or are named in an action that was read as nobody's."""
    name, sentence = rf"\b{re.escape(owner)}\b", passage.sentences[at]
    unowned = (entry for entry in passage.entries if entry.kind == Kind.ACTION and not entry.owner)
    return bool(
        re.search(name if any(at in passage.sentences_of(each) for each in unowned) else name + _UNDERTAKES, sentence)
    )


def _went_unlisted(passage: Passage, at: int, *, outcome: str, subject: set[str], known: set[str]) -> bool:
    """ "We will reject it" is about what its note named before."""
    sentence, so_far = passage.sentences[at], " ".join(passage.sentences[: at + 1])
    named = identifier_keys(sentence) or identifier_keys(so_far)
    is_new = bool(named - known) or not named
    return is_new and subject <= set(terms(so_far)) and outcome in dict(outcomes_stated(sentence))


def _went(entry: Entry, outcome: str) -> bool:
    """ "Agreed to cancel the fair" is read as agreed, and is also a cancellation."""
    return entry.outcome == outcome or any(stated == outcome for stated, _ in outcomes_stated(entry.text))


def _about(inquiry: Inquiry, rows: QuerySet[Entry], subject: str) -> list[Entry]:
    """Every entry that has the subject's words. If few do, those that mean the same as well."""
    found = list(rows)
    passages = _passages(found)
    wanted = set(content_terms(subject))
    undated = inquiry.asking(replace(inquiry.question, days=None))

    def has_the_words(entry: Entry) -> bool:
        return wanted <= set(terms(" ; ".join([entry.text, entry.subject, *entry.version.heading])))

    exact = {entry.id for entry in found if has_the_words(entry) and undated.admits(passages[entry.version_id])}
    positions = [entry.version.status.committed_position or 0 for entry in found]
    is_a_name = subject.isupper() or inquiry.anchors.identifiers
    near = set() if is_a_name and exact else _near_in_meaning(undated, subject, positions)
    return [entry for entry, at in zip(found, positions, strict=True) if entry.id in exact or at in near]


def _positions_about(inquiry: Inquiry, subject: str, days: Days) -> set[int]:
    positions = registers.said_in(inquiry.engagement, days)
    hits = inquiry.search(subject, limit=MOST_RESULTS, among=positions).hits if positions else []
    return {hit.version.status.committed_position or 0 for hit in hits if hit.ranked.coverage > 0.99}


def _near_in_meaning(inquiry: Inquiry, subject: str, positions: Sequence[int]) -> set[int]:
    if not positions:
        return set()
    found = inquiry.search(subject, limit=MOST_RESULTS // 2, among=positions)
    candidates = [
        Candidate(passage, hit, inquiry.anchors.sentences_about(passage), passage.stretch(found.rarity))
        for passage, hit in inquiry.passages(found.hits).items()
        if inquiry.admits(passage)
    ]
    near = as_good_as_the_best(inquiry, rerank(subject, candidates, widely=True))
    return {each.passage.version.status.committed_position or 0 for each in near}


def _first_mentions(rows: Sequence[Entry]) -> list[Entry]:
    """Each thing once, and what is new in the period before what was only carried into it."""
    once = {entry.carried_from or entry.id: entry for entry in reversed(rows)}
    kept = [entry for entry in rows if once[entry.carried_from or entry.id] is entry]
    return sorted(kept, key=lambda entry: (Kind.values.index(entry.kind), entry.carried_from is not None))


def _passages(rows: Sequence[Entry]) -> dict[object, Passage]:
    by_note: dict[object, list[Entry]] = {}
    for entry in rows:
        by_note.setdefault(entry.version_id, []).append(entry)
    return {id: Passage(found[0].version, found) for id, found in by_note.items()}


def _during(days: Days | None) -> str:
    if days is None:
        return ""
    first, last = days
    if first == date.min:
        return f" up to {long_date(last)}"
    return f" on {long_date(first)}" if first == last else f" from {long_date(first)} to {long_date(last)}"
