"""Memory at another time. A date means a day in the active time zone; every comparison is between positions."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.models import Event
from rooms.memory.models import AssertionVersion, VersionStatus
from rooms.memory.selectors import all_versions

YEARS = range(1900, 3000)
HOW_TO_NAME_A_MOMENT = "Give a date (2027-03-02), a time (2027-03-02T14:30) or a position in the record (57)."


@dataclass(frozen=True)
class NoteChange:
    before: AssertionVersion | None
    after: AssertionVersion | None
    version: AssertionVersion  # The later of the two that exists.

    @property
    def kind(self) -> str:
        return "added" if self.before is None else "retracted" if self.after is None else "revised"


def position_at(engagement: Engagement, moment: str, *, start_of_day: bool = False) -> int:
    """The position that a date, a time or a number names. A date means the end of that day, unless told otherwise."""
    moment = moment.strip()
    if re.fullmatch(r"[0-9]{1,15}", moment):
        if int(moment) > engagement.position:
            raise Invalid(f"The record ends at position {engagement.position}. {HOW_TO_NAME_A_MOMENT}")
        return int(moment)
    earlier = Event.objects.filter(engagement=engagement, at__lte=_instant(moment, start_of_day))
    return earlier.order_by("-at", "-position").values_list("position", flat=True).first() or 0


def time_at(engagement: Engagement, position: int) -> datetime | None:
    return Event.objects.filter(engagement=engagement, position=position).values_list("at", flat=True).first()


def _instant(moment: str, start_of_day: bool) -> datetime:
    try:
        # An unescaped "+" in an address arrives as a space.
        instant = datetime.fromisoformat(re.sub(r"(?<=:\d\d) (?=\d\d:?\d\d$)", "+", moment))
    except ValueError:
        instant = None
    if instant is None or instant.year not in YEARS:
        raise Invalid(f"“{moment[:40]}” is not a moment that Loomworks can read. {HOW_TO_NAME_A_MOMENT}")
    if len(moment) <= len("2027-03-02"):
        return _last_instant_before(instant.date() + timedelta(days=0 if start_of_day else 1))
    return instant if timezone.is_aware(instant) else timezone.make_aware(instant)


def _last_instant_before(day: date) -> datetime:
    # In UTC, since arithmetic on a local time ignores a change of the clocks.
    return timezone.make_aware(datetime.combine(day, time.min)).astimezone(UTC) - timedelta(microseconds=1)


def span_between(engagement: Engagement, since: str, until: str = "") -> tuple[int, int]:
    """Both dates count, so one date given twice means that day. With no end, the span runs to now."""
    start = position_at(engagement, since, start_of_day=True)
    end = position_at(engagement, until) if until.strip() else engagement.position
    if start > end:
        raise Invalid("The start is after the end. Swap them.")
    return start, end


def count_saved_between(engagement: Engagement, start: int, end: int) -> int:
    """How many versions were saved after `start` and still stood at `end`. The large count reads only an index."""
    statuses = VersionStatus.objects.filter(engagement=engagement)
    ended = statuses.filter(ended_position__range=(start + 1, end)).values_list("committed_position", flat=True)
    gone_again = sum(position is not None and position > start for position in ended)
    return statuses.filter(committed_position__range=(start + 1, end)).count() - gone_again


class Changes:
    """The notes that stand differently at `end` than at `start`, to be paged: the withdrawn, then the newest first."""

    def __init__(self, engagement: Engagement, start: int, end: int) -> None:
        self.engagement, self.start, self.end = engagement, start, end
        statuses = VersionStatus.objects.filter(engagement=engagement)
        successor = VersionStatus.objects.filter(_stands_at(end), assertion=OuterRef("assertion"))
        went = statuses.filter(
            ~Exists(successor), committed_position__lte=start, ended_position__range=(start + 1, end)
        )
        arrived = statuses.filter(_stands_at(end), committed_position__gt=start)
        self.went = list(went.order_by("-ended_position").values_list("version_id", flat=True))
        self.arrived = arrived.order_by("-committed_position").values_list("version_id", flat=True)

    def __len__(self) -> int:
        return len(self.went) + count_saved_between(self.engagement, self.start, self.end)

    def __getitem__(self, part: slice) -> list[NoteChange]:
        first, last = (max(edge - len(self.went), 0) for edge in (part.start, part.stop))
        ids = [*self.went[part], *self.arrived[first:last]]
        versions = all_versions().select_related("status__rationale", "status__ended_by")
        later = versions.in_bulk(ids)
        stood = VersionStatus.objects.filter(
            _stands_at(self.start), assertion__in=[each.assertion_id for each in later.values()]
        )
        before = {each.assertion_id: each for each in versions.filter(id__in=stood.values("version_id"))}
        pairs = [(before.get(later[key].assertion_id), later[key]) for key in ids]
        return [NoteChange(old, None if old == new else new, new) for old, new in pairs]


def _stands_at(position: int) -> Q:
    return Q(committed_position__lte=position) & (Q(ended_position=None) | Q(ended_position__gt=position))
