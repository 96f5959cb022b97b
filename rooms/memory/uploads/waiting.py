"""The held notes that are reviewed with their files. A file waits in the latest drop that brought a version of it."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion, How, State, VersionStatus
from rooms.memory.uploads.models import ZIP, Drop, Filing, Upload

Places = QuerySet[Engagement] | Iterable[Engagement]

_CHANGES_A_SAVED_NOTE = Exists(VersionStatus.objects.filter(assertion=OuterRef("assertion"), state=State.COMMITTED))
# A change to a saved note is never set aside, or the old words would stand with nobody told.
_IS_BOILERPLATE = Q(reading__boilerplate__gt="") & ~Q(_CHANGES_A_SAVED_NOTE)


def _dropped() -> QuerySet[Upload]:
    return Upload.objects.filter(drop__isnull=False, unreadable=False).exclude(filing=Filing.PENDING)


def latest_dropped() -> QuerySet[Upload]:
    return _dropped().filter(~Exists(_dropped().filter(source=OuterRef("source"), number__gt=OuterRef("number"))))


def held_from_files(places: Places) -> QuerySet[AssertionVersion]:
    """With people's edits of them. What anybody proposes for a note that is saved waits by itself."""
    return AssertionVersion.objects.filter(
        Q(how=How.UPLOADED) | Q(~_CHANGES_A_SAVED_NOTE, how=How.TYPED),
        status__engagement__in=places,
        status__state=State.HELD,
        status__private_to=None,
        assertion__source__in=_dropped().filter(engagement__in=places).values("source"),
    )


def set_aside(places: Places) -> QuerySet[AssertionVersion]:
    """Boilerplate. It stays held, so that it can be restored, but it waits for nobody."""
    return held_from_files(places).filter(_IS_BOILERPLATE)


def waiting_from_files(places: Places) -> QuerySet[AssertionVersion]:
    return held_from_files(places).exclude(_IS_BOILERPLATE)


def in_drop(drop: Drop | OuterRef) -> Q:
    """For a query of versions."""
    return Q(assertion__source__in=latest_dropped().filter(drop=drop).values("source"))


def waiting_drops(places: Places) -> QuerySet[Drop]:
    """Newest first. `notes` counts those that wait, and `version` is the position of the last to be held."""
    waiting = waiting_from_files(places)
    drops = latest_dropped().filter(source__in=waiting.values("assertion__source")).values("drop")
    own = in_drop(OuterRef(OuterRef("id")))
    files = Upload.objects.filter(drop=OuterRef("id"))
    found = Drop.objects.filter(id__in=drops).annotate(
        version=_over(held_from_files(places).filter(own), "MAX", "position"),
        notes=_over(waiting.filter(own), "COUNT", "position"),
        files=_over(files.exclude(format=ZIP), "COUNT", "number"),
        first_name=Subquery(files.order_by("created_at", "file_name__body").values("file_name__body")[:1]),
    )
    return found.select_related("person").order_by("-created_at", "id")


def drop_title(drop: Any) -> str:
    """Of one from `waiting_drops`."""
    return str(drop.first_name) if drop.files == 1 else f"{drop.files:,} files"


def _over(rows: QuerySet[Any], function: str, column: str) -> Subquery:
    return Subquery(rows.annotate(all=Func(column, function=function, output_field=IntegerField())).values("all"))
