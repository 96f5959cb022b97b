"""A person's changes to a preview. None of them is an event: deriving records the result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db.models import F, Max

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid, NotFound
from loomworks.record.access import Right, writing
from loomworks.text import clean_line
from rooms.manifestation.actions import refuse_unless_preview
from rooms.manifestation.models import Manifestation, ManifestationGroup, Placement
from rooms.manifestation.selectors import get_group, get_manifestation

MOST_MOVED = 1_000


def add_group(*, engagement: Engagement, actor: ActorRef, preview_id: UUID, label: str) -> ManifestationGroup:
    with _arranging(engagement, actor, preview_id) as preview:
        preview.group_count += 1
        return preview.groups.create(
            engagement=engagement,
            place=preview.groups.aggregate(last=Max("place", default=-1))["last"] + 1,
            label=clean_line(label, name="The group's name"),
            rationale="Made by a person.",
            named_by_person=True,
        )


def change_group(
    *,
    engagement: Engagement,
    actor: ActorRef,
    preview_id: UUID,
    group_id: UUID,
    label: str | None = None,
    place: int | None = None,
) -> ManifestationGroup:
    """Rename it, or move it to a place counted from 0."""
    with _arranging(engagement, actor, preview_id) as preview:
        group = get_group(manifestation=preview, group_id=group_id)
        if label is not None and (label := clean_line(label, name="The group's name")) != group.label:
            group.label, group.named_by_person = label, True
        if place is not None:
            place = max(0, min(place, preview.group_count - 1))
            preview.groups.filter(place__gt=group.place, place__lte=place).update(place=F("place") - 1)
            preview.groups.filter(place__lt=group.place, place__gte=place).update(place=F("place") + 1)
            group.place = place
        group.save()
    return group


def move_notes(
    *,
    engagement: Engagement,
    actor: ActorRef,
    preview_id: UUID,
    assertion_ids: Sequence[UUID],
    group_id: UUID,
    place: int | None = None,
) -> ManifestationGroup:
    """Put notes in a group, at its end or at a place counted from 0."""
    wanted = list(dict.fromkeys(assertion_ids))
    if not 1 <= len(wanted) <= MOST_MOVED:
        raise Invalid(f"Choose between 1 and {MOST_MOVED:,} notes to move.")
    with _arranging(engagement, actor, preview_id) as preview:
        target = get_group(manifestation=preview, group_id=group_id)
        found = {each.assertion_id: each for each in preview.placements.filter(assertion_id__in=wanted)}
        if len(found) < len(wanted):
            raise NotFound("One of those notes is not in this preview.")
        sources = {each.group_id for each in found.values()} - {target.id}
        staying = list(target.placements.exclude(assertion_id__in=wanted).order_by("place"))
        at = len(staying) if place is None else max(0, place)
        _fill(target, [*staying[:at], *(found[each] for each in wanted), *staying[at:]])
        for source in preview.groups.filter(id__in=sources):
            _fill(source, list(source.placements.order_by("place")))
    return target


@contextmanager
def _arranging(engagement: Engagement, actor: ActorRef, preview_id: UUID) -> Iterator[Manifestation]:
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        preview = get_manifestation(engagement=engagement, manifestation_id=preview_id)
        refuse_unless_preview(preview)
        yield preview
        preview.arranged, preview.version = True, preview.version + 1
        preview.save()


def _fill(group: ManifestationGroup, placements: list[Placement]) -> None:
    changed = [
        (place, each) for place, each in enumerate(placements) if (each.group_id, each.place) != (group.id, place)
    ]
    for place, placement in changed:
        placement.group, placement.place = group, place
    Placement.objects.bulk_update([placement for _, placement in changed], ["group", "place"], batch_size=200)
    group.note_count = len(placements)
    group.save(update_fields=["note_count"])
