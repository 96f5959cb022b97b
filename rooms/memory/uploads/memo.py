"""Each process remembers how many held notes each file has, since every page's badge asks and there may be very many.

The record says when to count again, so no write has to remember to.
"""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import or_
from typing import NamedTuple
from uuid import UUID

from django.core.cache.backends.locmem import LocMemCache
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from loomworks.engagements.models import Engagement
from loomworks.record.models import Event, PendingErasure
from loomworks.record.visibility import unrestricted
from rooms.memory.models import Assertion, Tally
from rooms.memory.readings.models import ReadingProgress

MOST_CHECKED = 100  # Projects in one query. Any more are simply counted again.
_memos = LocMemCache(__name__, {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 2_000}})


class Held(NamedTuple):
    notes: int
    waiting: int  # Without the boilerplate.
    last: int  # The position at which the last was held.


class Stamp(NamedTuple):
    """Reading marks boilerplate, and erasing goes on in steps, and neither writes an event."""

    position: int
    read_to: int
    edition: int
    is_erasing: bool


ByProject = dict[UUID, dict[UUID, Held]]


def remembered(places: Iterable[Engagement], count: Callable[[list[UUID]], ByProject]) -> ByProject:
    """For each project that holds any note, what `count` gives for its sources."""
    stamps = _stamps(places)
    memos = {project: memo for project in stamps if (memo := _memos.get(str(project)))}
    good = _still_good({project: stamp for project, (stamp, _) in memos.items()}, stamps)
    stale = [project for project in stamps if project not in good]
    counted = count(stale) if stale else {}
    found = {project: memos[project][1] if project in good else counted.get(project, {}) for project in stamps}
    news = {
        str(project): (stamp, found[project])
        for project, stamp in stamps.items()
        if not stamp.is_erasing and (project not in memos or memos[project][0] != stamp)
    }
    transaction.on_commit(partial(_memos.set_many, news))
    return found


def _stamps(places: Iterable[Engagement]) -> dict[UUID, Stamp]:
    progress = ReadingProgress.objects.filter(engagement=OuterRef("engagement"))
    rows = Tally.objects.filter(engagement__in=places, held__gt=0).values_list(
        "engagement",
        "engagement__position",
        Coalesce(Subquery(progress.values("position")), 0),
        Coalesce(Subquery(progress.values("edition")), 0),
        Exists(PendingErasure.objects.filter(engagement=OuterRef("engagement"))),
    )
    return {project: Stamp(*stamp) for project, *stamp in rows}


@unrestricted()
def _still_good(then: dict[UUID, Stamp], now: dict[UUID, Stamp]) -> set[UUID]:
    """Those in which nothing has happened, except to notes that come from no file."""
    same = {project for project, stamp in then.items() if stamp == now[project]}
    moved = [
        project
        for project in then.keys() - same
        if then[project].edition == now[project].edition
        and then[project].position <= now[project].position
        and not now[project].is_erasing
    ][:MOST_CHECKED]
    if not moved:
        return same
    # Reading an earlier event may have changed something too.
    starts = {id: then[id].position if then[id].read_to == now[id].read_to else then[id].read_to for id in moved}
    since = reduce(or_, (Q(engagement=project, position__gt=start) for project, start in starts.items()))
    from_no_file = Exists(Assertion.objects.filter(id=OuterRef("subject_id"), source=None))
    return same | set(moved) - set(
        Event.objects.filter(since, ~from_no_file).values_list("engagement", flat=True).distinct()
    )
