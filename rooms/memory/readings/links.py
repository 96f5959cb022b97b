"""Tie notes that are new, or newly saved, to others: carried and retold entries, successors and suggestions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Generic, TypeVar
from uuid import UUID, uuid5

from django.db.models import Q, QuerySet

from loomworks.engagements.models import Engagement
from loomworks.jobs.run import JobRun
from loomworks.language.sentences import sentence_spans
from rooms.memory.models import State
from rooms.memory.readings.actions import batches, settle_entries
from rooms.memory.readings.models import Entry, Reading, Suggestion
from rooms.memory.readings.reader.labels import kinds_named, summarises
from rooms.memory.readings.reader.likeness import are_the_same, finishes, gist, share_retold, undoes
from rooms.memory.readings.reader.subjects import identifiers_in
from rooms.memory.readings.selectors import LIVE
from rooms.memory.readings.successors import find_successors
from rooms.memory.readings.threads import LONGEST_SILENCE
from rooms.memory.readings.vocabulary import Effect, EntryState, Kind, Outcome

MOST_COMPARED = 2_000  # So that a step's work does not grow with the project.
MOST_PER_TERM = 60
OPPOSITES = {Outcome.ACCEPTED, Outcome.REJECTED}
Row = TypeVar("Row", Entry, Reading)


def link_notes(run: JobRun, note_ids: Iterable[UUID]) -> None:
    engagement = run.engagement
    touched: list[Entry] = []
    reports: list[Reading] = []
    for ids in batches(note_ids):
        touched += _entries(engagement).filter(version__assertion__in=ids)
        reports += _reports(engagement).filter(version__assertion__in=ids)
    if not (touched or reports):
        return
    live = [entry for entry in touched if entry.version.state in LIVE and entry.state != EntryState.STRUCK]
    merged = _families(engagement, [entry for entry in live if entry.kind != Kind.DECISION and entry.said_on])
    merged |= _retold(engagement, [entry for entry in live if entry.kind == Kind.DECISION])
    saved = [entry for entry in live if entry.version.state == State.COMMITTED and entry.said_on]
    suggested = [*_finished(engagement, saved, reports), *_reversed(engagement, saved)]
    succeeded = find_successors(engagement) if any(entry.kind == Kind.DECISION for entry in touched) else []
    with run.storing():
        for family, members in merged.items():
            old = {entry.family for entry in members} - {None, family}
            Entry.objects.filter(Q(id__in=[entry.id for entry in members]) | Q(family__in=old)).update(family=family)
            for entry in members:
                entry.family = family
        for entry in succeeded:
            Entry.objects.filter(id=entry.id).update(own=entry.own)
        in_families = [entry for entry in touched if entry.family] + [members[0] for members in merged.values()]
        settle_entries(engagement, [*in_families, *succeeded])
        for batch in batches(suggested):
            there = set(Entry.objects.filter(id__in=[each.entry_id for each in batch]).values_list("id", flat=True))
            Suggestion.objects.bulk_create([each for each in batch if each.entry_id in there], ignore_conflicts=True)


class _ByTerm(Generic[Row]):
    def __init__(self, rows: Iterable[Row], words: Callable[[Row], str]) -> None:
        self.rows: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            for term in gist(words(row)):
                self.rows[term].append(row)

    def near(self, words: str, *, among_them: bool = False) -> list[Row]:
        """Those that have one of its rarest terms. If it is itself among them, a term that it alone has is no use."""
        found = (self.rows.get(term, []) for term in sorted(gist(words)))
        lists = sorted((rows for rows in found if len(rows) > among_them), key=len)
        return list({row.id: row for rows in lists[:4] for row in rows[-MOST_PER_TERM:]}.values())


def _entries(engagement: Engagement) -> QuerySet[Entry]:
    return Entry.objects.filter(engagement=engagement).select_related("version__text", "version__status")


def _reports(engagement: Engagement) -> QuerySet[Reading]:
    found = Reading.objects.filter(engagement=engagement, reports=True, version__status__state=State.COMMITTED)
    return found.exclude(said_on=None).select_related("version__text", "version__status")


def _around(found: QuerySet[Row], rows: Sequence[Entry] | Sequence[Reading]) -> list[Row]:
    if not (days := [row.said_on for row in rows if row.said_on]):
        return []
    first = max(min(days), date.min + LONGEST_SILENCE) - LONGEST_SILENCE
    earlier: QuerySet[Any] = found.filter(said_on__range=(first, max(days))).order_by("-said_on")
    later: QuerySet[Any] = found.filter(said_on__gt=max(days), said_on__lte=max(days) + LONGEST_SILENCE)
    return [*reversed(earlier[:MOST_COMPARED]), *later.order_by("said_on")[: MOST_COMPARED // 4]]


def _families(engagement: Engagement, new: list[Entry]) -> dict[UUID, list[Entry]]:
    """The families that gain a member, each with the entries that were seen to be alike."""
    others = _entries(engagement).exclude(kind=Kind.DECISION).filter(version__status__state__in=LIVE)
    known = {entry.id: entry for entry in [*_around(others, new), *new]}
    tasks = {id: _task(entry) for id, entry in known.items()}
    index, parent = _ByTerm(known.values(), lambda entry: tasks[entry.id]), dict[UUID, UUID]()

    def root(entry: Entry) -> UUID:
        family = entry.family or entry.id
        while family in parent:
            family = parent[family]
        return family

    joined: dict[UUID, Entry] = {}
    for entry in new:
        for other in index.near(tasks[entry.id], among_them=True):
            if root(other) != root(entry) and _is_carried(entry, other, tasks):
                parent[root(entry)] = root(other)
                joined |= {entry.id: entry, other.id: other}
    families: dict[UUID, list[Entry]] = defaultdict(list)
    for entry in joined.values():
        families[root(entry)].append(entry)
    return families


def _retold(engagement: Engagement, new: list[Entry]) -> dict[UUID, list[Entry]]:
    """A meeting's decision that its file tells in the body, and again in a summary or a list, makes one family."""
    live = _entries(engagement).filter(kind=Kind.DECISION, version__status__state__in=LIVE)
    live = live.exclude(state=EntryState.STRUCK).select_related("version__assertion")
    meetings: dict[object, list[Entry]] = defaultdict(list)
    for versions in batches({entry.version_id for entry in new}):
        sources = Entry.objects.filter(version__in=versions).values("version__assertion__source")
        near = live.filter(version__assertion__source__in=sources, sort_day__in={entry.sort_day for entry in new})
        for entry in near.order_by("-display_number", "start")[:MOST_COMPARED]:
            meetings[entry.version.assertion.source_id, entry.sort_day].append(entry)
    families: dict[UUID, list[Entry]] = {}
    for meeting in meetings.values():
        for members in _tellings(list({entry.id: entry for entry in meeting}.values())):
            if not members[0].family or len({entry.family for entry in members}) > 1:
                families[members[0].id] = members
    return families


def _tellings(meeting: list[Entry]) -> list[list[Entry]]:
    """The likeliest pairs first. A decision is told at most once in each part, so two of one part stay two."""
    parts = {entry.id: _part(entry) for entry in meeting}
    index, pairs = _ByTerm(meeting, _told), []
    for entry in (each for each in meeting if parts[each.id]):
        for other in index.near(_told(entry), among_them=True):
            is_apart = parts[other.id] != parts[entry.id] and other.version_id != entry.version_id
            if is_apart and len({entry.outcome, other.outcome} - {Outcome.AGREED}) < 2:
                pairs.append(
                    (share_retold(entry.text, _own_words(other), (entry.subject, other.subject)), entry, other)
                )
    family = {entry.id: [entry] for entry in meeting}
    for share, entry, other in sorted(pairs, key=lambda pair: -pair[0]):
        both = [*family[entry.id], *family[other.id]]
        if share and len({parts[each.id] for each in both}) == len(both):
            family |= {each.id: both for each in both}
    return [members for id, members in family.items() if members[1:] and members[0].id == id]


def _own_words(entry: Entry) -> str:
    """The items of a list each add a detail to what leads into it, and none of them retells that."""
    return entry.version.content[max(entry.start, entry.version.layout.get("lead_in", 0)) : entry.end]


def _told(entry: Entry) -> str:
    return f"{entry.text} {entry.subject}"


def _part(entry: Entry) -> str:
    """Of its file: a summary, a list of decisions, or else the body."""
    heading = entry.version.heading
    if any(Kind.DECISION in kinds_named(label) for label in heading):
        return "list"
    return "summary" if heading and summarises(heading[-1]) else ""


def _task(entry: Entry) -> str:
    return entry.text.replace(entry.own.get("owner") or "\0", " ")


def _is_carried(entry: Entry, other: Entry, tasks: dict[UUID, str]) -> bool:
    if entry.kind != other.kind or entry.display_number == other.display_number:
        return False
    ours, theirs = gist(entry.own.get("owner", "")), gist(other.own.get("owner", ""))
    # "Clerk to chase" is about whatever stands above it, and two people may each be asked to "send comments".
    is_brief = len(gist(tasks[entry.id])) < 4
    if (ours and theirs and not ours & theirs) or (is_brief and _differ_in_subject(entry, other)):
        return False
    return are_the_same(tasks[entry.id], tasks[other.id])


def _differ_in_subject(entry: Entry, other: Entry) -> bool:
    return bool(entry.subject_key and other.subject_key) and not gist(entry.subject) & gist(other.subject)


def _finished(engagement: Engagement, saved: list[Entry], reports: list[Reading]) -> Iterator[Suggestion]:
    """Files come in any order, so either the action or the news of it may be the new one."""
    actions = [entry for entry in saved if entry.kind == Kind.ACTION and entry.state == EntryState.OPEN]
    open_ones = _entries(engagement).filter(
        kind=Kind.ACTION, state=EntryState.OPEN, version__status__state=State.COMMITTED
    )
    for some, news in ((_around(open_ones, reports), reports), (actions, _around(_reports(engagement), actions))):
        index = _ByTerm(news if some else [], lambda reading: reading.version.content)
        for action in some:
            for later in index.near(_task(action)):
                text = later.version.content
                if _is_later(later, action) and len(gist(text) & gist(action.text)) > 1:
                    spans = (
                        span for span in sentence_spans(text) if finishes(text[slice(*span)], action.text, action.owner)
                    )
                    yield from [_suggestion(action, Effect.FINISHES, later, span) for span in spans][:1]


def _reversed(engagement: Engagement, saved: list[Entry]) -> Iterator[Suggestion]:
    new = [entry for entry in saved if entry.kind == Kind.DECISION]
    standing = _entries(engagement).filter(kind=Kind.DECISION, version__status__state=State.COMMITTED)
    standing = standing.exclude(state=EntryState.STRUCK)
    known = {entry.id: entry for entry in [*_around(standing, new), *new]}
    for keys in batches({entry.subject_key for entry in new} - {""}):
        known |= {
            entry.id: entry for entry in standing.filter(subject_key__in=keys).order_by("-sort_day")[:MOST_COMPARED]
        }
    index = _ByTerm(known.values(), lambda entry: entry.text)
    for entry in new:
        for other in index.near(entry.text):
            earlier, later = (entry, other) if _is_later(other, entry) else (other, entry)
            if _is_later(later, earlier) and (_is_opposite(earlier, later) or undoes(later.text, earlier.text)):
                yield _suggestion(earlier, Effect.REVERSES, later, (later.start, later.end))


def _is_opposite(earlier: Entry, later: Entry) -> bool:
    if {earlier.outcome, later.outcome} != OPPOSITES:
        return False
    if identifiers_in(earlier.subject):
        return earlier.subject_key == later.subject_key
    ours, theirs = gist(earlier.text), gist(later.text)
    return len(ours - theirs) <= 1 and len(ours & theirs) > 1


def _is_later(row: Entry | Reading, entry: Entry) -> bool:
    """Within one file's meeting nothing is later. Typed notes of one day are in the order of their numbers."""
    if not (row.said_on and entry.said_on):
        return False
    is_typed = row.version.how != "uploaded" and row.version.display_number > entry.display_number
    return row.said_on > entry.said_on or (row.said_on == entry.said_on and is_typed)


def _suggestion(entry: Entry, effect: str, later: Entry | Reading, span: tuple[int, int]) -> Suggestion:
    return Suggestion(
        id=uuid5(entry.id, str(later.version_id)),
        engagement_id=entry.engagement_id,
        entry_id=entry.carried_from or entry.id,
        effect=effect,
        later_id=later.version_id,
        start=span[0],
        end=span[1],
    )
