"""Reads of snapshots. The caller has already been given `Access` to the engagement."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Prefetch, QuerySet

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.jobs.models import ACTIVE_STATES
from rooms.manifestation.models import Manifestation, ManifestationGroup, Placement
from rooms.memory.models import State, VersionStatus
from rooms.memory.selectors import memory_position


@dataclass(frozen=True)
class Movement:
    """How far Memory has moved since a snapshot."""

    added: int = 0
    revised: int = 0
    withdrawn: int = 0

    @property
    def total(self) -> int:
        return self.added + self.revised + self.withdrawn


def require_rooms(engagement: Engagement) -> None:
    if engagement.is_personal:
        raise NotFound("Your space has only a Memory room. Open a project to make documents.")


def manifestations_of(engagement: Engagement) -> QuerySet[Manifestation]:
    """Newest first, without previews."""
    found = Manifestation.objects.filter(engagement=engagement, number__isnull=False)
    return found.select_related("job", "requested_by").order_by("-number")


def history_of(engagement: Engagement) -> QuerySet[Manifestation]:
    """Each snapshot with `.drafts`: how many were made from it."""
    return manifestations_of(engagement).annotate(drafts=Count("shapes"))


def previews_of(engagement: Engagement) -> QuerySet[Manifestation]:
    found = Manifestation.objects.filter(engagement=engagement, number=None)
    return found.select_related("job", "requested_by").order_by("-created_at")


def arranged_preview(engagement: Engagement, person: Person) -> Manifestation | None:
    """Theirs, if they have rearranged it and not yet derived it."""
    return previews_of(engagement).filter(requested_by=person, state=Manifestation.State.PREVIEW, arranged=True).first()


def latest_manifestation(engagement: Engagement) -> Manifestation | None:
    """The newest that is ready."""
    return manifestations_of(engagement).filter(state=Manifestation.State.READY).first()


def deriving_now(engagement: Engagement) -> Manifestation | None:
    return (
        manifestations_of(engagement).filter(state=Manifestation.State.DERIVING, job__state__in=ACTIVE_STATES).first()
    )


def get_manifestation(*, engagement: Engagement, manifestation_id: UUID) -> Manifestation:
    """A snapshot or a preview."""
    found = Manifestation.objects.filter(engagement=engagement, id=manifestation_id)
    if manifestation := found.select_related("job", "requested_by", "previous", "engagement").first():
        return manifestation
    raise NotFound("There is no such snapshot in this project.")


def get_group(*, manifestation: Manifestation, group_id: UUID) -> ManifestationGroup:
    if group := groups_of(manifestation).filter(id=group_id).first():
        return group
    raise NotFound("There is no such group in this snapshot.")


def is_current(manifestation: Manifestation) -> bool:
    return manifestation.position >= memory_position(manifestation.engagement)


def movement_since(manifestation: Manifestation) -> Movement:
    statuses = VersionStatus.objects.filter(engagement_id=manifestation.engagement_id)
    position = manifestation.position
    ended = statuses.filter(ended_position__gt=position, committed_position__lte=position)
    arrived = statuses.filter(committed_position__gt=position, ended_position=None)
    standing = VersionStatus.objects.filter(assertion_id__in=ended.values("assertion_id"), state=State.COMMITTED)
    revised = standing.count()
    return Movement(added=arrived.count() - revised, revised=revised, withdrawn=ended.count() - revised)


def groups_of(manifestation: Manifestation) -> QuerySet[ManifestationGroup]:
    """In order. None while it is still being organised."""
    groups = ManifestationGroup.objects.filter(manifestation=manifestation).order_by("place")
    return groups if manifestation.is_organised else groups.none()


def all_placements() -> QuerySet[Placement]:
    related = ("version__text", "version__status", "version__reading", "assertion__source")
    return Placement.objects.select_related(*related).order_by("place")


def groups_with_notes(manifestation: Manifestation, *, first: int) -> QuerySet[ManifestationGroup]:
    """Each group with `.shown`: its first placements, whose `.version.content` is the pinned text."""
    shown = Prefetch("placements", all_placements().filter(place__lt=first), to_attr="shown")
    return groups_of(manifestation).prefetch_related(shown)


def assertion_ids_by_group(manifestation: Manifestation) -> dict[UUID, list[UUID]]:
    found: dict[UUID, list[UUID]] = {}
    for group_id, assertion_id in manifestation.placements.order_by("place").values_list("group_id", "assertion_id"):
        found.setdefault(group_id, []).append(assertion_id)
    return found
