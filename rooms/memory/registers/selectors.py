"""What the registers' pages list. Nothing here counts or sorts a whole register unless a person asks it to."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.language.words import STOP_WORDS, fold, plain_words, without_ending
from loomworks.record.access import Right, engagements_of, projects_of
from rooms.memory.models import State, VersionStatus
from rooms.memory.readings.models import Assignment, Entry, Suggestion
from rooms.memory.readings.owners import name_key, names_in
from rooms.memory.readings.selectors import IN_ORDER, all_entries, said_between, suggestions
from rooms.memory.readings.vocabulary import EntryState, Kind
from rooms.memory.timeline.subjects import read_subject, without_addresses

COUNTED_UP_TO = 99
MOST_MATCHES = 10_000
SAMPLE = 300  # Of the latest entries, for the owners and subjects that a page offers.
CURRENT_FOR = timedelta(days=60)
NEWEST_FIRST = tuple(f"-{column}" for column in IN_ORDER)
ME, NOBODY = "me", "nobody"
WITH_ITS_NOTE = ("version__text", "version__status", "version__assertion__source", "ended_by")

_CLOSED = Q(state__in=(EntryState.DONE, EntryState.DROPPED))
_OPEN = Q(state=EntryState.OPEN)
_STRUCK = Q(state=EntryState.STRUCK)
_IS_REPEAT = Q(carried_from__isnull=False)
# A register's lists, of which the first is the usual one.
LISTS: dict[str, dict[str, Q]] = {
    Kind.DECISION: {"all": ~_STRUCK, "superseded": Q(state=EntryState.SUPERSEDED), "struck": _STRUCK},
    Kind.ACTION: {"open": _OPEN, "overdue": _OPEN, "done": _CLOSED, "all": ~_STRUCK, "struck": _STRUCK},
    Kind.RISK: {"open": _OPEN, "closed": _CLOSED, "all": ~_STRUCK, "struck": _STRUCK},
    Kind.QUESTION: {"open": _OPEN, "closed": _CLOSED, "all": ~_STRUCK, "struck": _STRUCK},
}


def _is_saved() -> Exists:
    """A subquery, where a join would let the database start from all of a project's notes."""
    return Exists(VersionStatus.objects.filter(version=OuterRef("version"), state=State.COMMITTED))


def _saved() -> QuerySet[Entry]:
    return Entry.objects.filter(_is_saved()).order_by(*NEWEST_FIRST)


def listed(
    engagement: Engagement,
    kind: str,
    *,
    show: str = "",
    owner: str = "",
    person: Person | None = None,
    q: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Entry]:
    """Newest first. An `owner` is a name as the register has it, `NOBODY`, or `ME` for `person`."""
    lists = LISTS[kind]
    if show and show not in lists:
        raise Invalid(f"The {kind}s have no list “{show}”. There are: {', '.join(lists)}.")
    found = _saved().filter(lists[show or next(iter(lists))], engagement=engagement, kind=kind, carried_from=None)
    found = found.filter(said_between(since, until, through=""))
    if show == "overdue":
        found = found.filter(due_on__lt=timezone.localdate()).order_by("-due_on", *NEWEST_FIRST)
    if owner == ME:
        found = found.filter(id__in=Assignment.objects.filter(person=person).values("entry"))
    elif owner:
        found = found.filter(owner__in=[""] if owner == NOBODY else _owners_naming(found, owner))
    if q.strip() and kind == Kind.DECISION:  # Any of its wordings finds it.
        retold = _saved().filter(engagement=engagement, carried_from__in=found.values("id"))
        by_another = matching(retold, q).values("carried_from")
        return found.filter(Q(id__in=matching(found, q).values("id")) | Q(id__in=by_another))
    return matching(found, q) if q.strip() else found


def matching(entries: QuerySet[Entry], query: str) -> QuerySet[Entry]:
    """Those with every word, in their text, subject or owner. A word may be unfinished, but a number may not."""
    about = read_subject(query)
    words = plain_words(fold(query))
    named = {word for each in about.identifiers for word in plain_words(fold(query[each.start : each.end]))}
    telling = [word for word in words if word not in STOP_WORDS] or words
    patterns = [re.compile(_pattern(word)) for word in telling if word not in named]
    serials = [fold(each.serial) for each in about.identifiers]
    ids = []
    for id, start, end, subject, owner, note in entries.values_list(
        "id", "start", "end", "subject", "owner", "version__text__body"
    ).iterator():
        text = f"{without_addresses(note[start:end])}\n{subject}\n{owner}"
        folded = fold(text)
        is_named = not serials or (any(serial in folded for serial in serials) and about.is_named_in(text))
        if words and is_named and all(pattern.search(folded) for pattern in patterns):
            ids.append(id)
    if len(ids) > MOST_MATCHES:
        raise Invalid(f"More than {MOST_MATCHES:,} entries match. Add a word, or a period.")
    return entries.filter(id__in=ids)


def _pattern(word: str) -> str:
    if word.isdecimal():
        return rf"(?<!\d){word}(?!\d)"
    root = without_ending(word)
    while not word.startswith(root):  # "Hiring" has the stem "hire".
        root = root[:-1]
    return rf"(?<![a-z]){re.escape(root or word)}"


def count_up_to(rows: QuerySet[Any]) -> str:
    count = rows.order_by().values("pk")[: COUNTED_UP_TO + 1].count()
    return f"{COUNTED_UP_TO}+" if count > COUNTED_UP_TO else str(count)


def recent_owners(engagement: Engagement, kind: str, show: str) -> list[str]:
    """Each once, by its shortest spelling."""
    owners = set(listed(engagement, kind, show=show).values_list("owner", flat=True)[:SAMPLE])
    names = sorted({name for owner in owners for name in names_in(owner)}, key=lambda name: (-len(name), name))
    return [name for _, name in sorted({name_key(name): name for name in names}.items())]


def _owners_naming(entries: QuerySet[Entry], name: str) -> list[str]:
    """The Clerk's actions are also those of "the clerk", and of "Clerk and Ben"."""
    owners, key = entries.order_by().values_list("owner", flat=True).distinct(), name_key(name)
    return [owner for owner in owners if key in map(name_key, [owner, *names_in(owner)])]


def recent_subjects(engagement: Engagement, *, most: int) -> list[str]:
    subjects = Counter(filter(None, listed(engagement, Kind.DECISION).values_list("subject", flat=True)[:SAMPLE]))
    return [subject for subject, _ in subjects.most_common(most)]


def waiting_suggestions(engagement: Engagement, kind: str) -> QuerySet[Suggestion]:
    return suggestions(engagement).filter(entry__kind=kind)


def current_actions(places: QuerySet[Engagement]) -> QuerySet[Entry]:
    """The open ones that were lately said, carried, due or corrected."""
    return _saved().filter(_OPEN, id__in=_current_ids(places), kind=Kind.ACTION).exclude(_IS_REPEAT)


def my_actions(person: Person, *, earlier: bool = False, personal: bool = True) -> QuerySet[Entry]:
    """Open ones, across projects. Those that are not current are `earlier`, so that years of minutes fill no inbox."""
    places = (engagements_of if personal else projects_of)(person, right=Right.ADD)
    assigned = Assignment.objects.filter(person=person)
    if earlier:
        theirs = _saved().filter(_OPEN, Exists(places.filter(id=OuterRef("engagement"))), kind=Kind.ACTION)
        return theirs.filter(id__in=assigned.values("entry")).exclude(Q(id__in=_current_ids(places)) | _IS_REPEAT)
    theirs = current_actions(places).filter(Exists(assigned.filter(entry=OuterRef("id"))))
    return theirs.order_by(F("due_on").asc(nulls_last=True), *NEWEST_FIRST)


def _current_ids(places: QuerySet[Engagement]) -> QuerySet[Any]:
    """Each part is a range of one index, so old minutes cost nothing."""
    lately, actions = timezone.localdate() - CURRENT_FOR, Entry.objects.filter(engagement__in=places, kind=Kind.ACTION)
    said, still_open = actions.filter(sort_day__gte=lately), actions.filter(_OPEN)
    carried = said.filter(_IS_REPEAT, _is_saved()).values("carried_from")
    due, corrected = still_open.filter(due_on__gte=lately), still_open.filter(correction__isnull=False)
    return said.values("id").union(carried, due.values("id"), corrected.values("id"), all=True)


@dataclass(frozen=True)
class Row:
    """An entry, with all that a page shows beside it."""

    entry: Entry
    later: Entry | None  # The last decision on its subject, if that is another.
    repeats: list[Entry]  # Its later mentions, oldest first.
    suggestion: Suggestion | None
    is_mine: bool

    @property
    def lacks_its_subject(self) -> bool:
        """As "We rejected it" does."""
        return bool(self.entry.subject) and not read_subject(self.entry.subject).is_named_in(self.entry.text)


def load(ids: Sequence[UUID]) -> list[Entry]:
    """In the order of the ids."""
    found = all_entries().select_related("engagement", "correction__corrected_by").order_by().in_bulk(ids)
    return [found[id] for id in ids if id in found]


def rows_for(ids: Sequence[UUID], *, person: Person) -> list[Row]:
    return rows_of_entries(load(ids), person=person)


def rows_of_entries(entries: Sequence[Entry], *, person: Person) -> list[Row]:
    if not (ids := [entry.id for entry in entries]):
        return []
    later = _later_decisions([entry for entry in entries if entry.kind == Kind.DECISION and entry.subject_key])
    repeats = list(_saved().filter(carried_from__in=ids).select_related("version").order_by(*IN_ORDER))
    mine = set(Assignment.objects.filter(entry__in=ids, person=person).values_list("entry", flat=True))
    projects = {entry.engagement_id: entry.engagement for entry in entries}
    with_any = Suggestion.objects.filter(entry__in=ids).order_by().values_list("engagement", flat=True).distinct()
    suggested = {each.entry_id: each for id in with_any for each in suggestions(projects[id]).filter(entry__in=ids)}
    return [
        Row(
            entry,
            later.get(entry.id),
            [each for each in repeats if each.carried_from == entry.id],
            suggested.get(entry.id),
            entry.id in mine,
        )
        for entry in entries
    ]


def _later_decisions(decisions: Sequence[Entry]) -> dict[UUID, Entry]:
    """Under a wide subject such as "Finance", only another outcome is worth pointing to."""
    same = _saved().filter(~_STRUCK, engagement=OuterRef("engagement"), subject_key=OuterRef("subject_key"))
    after = same.filter(kind=Kind.DECISION, sort_day__gt=OuterRef("sort_day")).order_by("-sort_day")
    dated = Entry.objects.filter(id__in=[each.id for each in decisions if each.said_on])
    last = dict(dated.annotate(last=Subquery(after.values("id")[:1])).values_list("id", "last"))
    found = {each.id: each for each in load([id for id in last.values() if id])}
    pairs = ((each, found.get(last[each.id]) if each.id in last else None) for each in decisions)
    return {
        each.id: later
        for each, later in pairs
        if later and (later.outcome != each.outcome or read_subject(each.subject).identifiers)
    }
