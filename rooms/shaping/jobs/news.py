"""What a status report's reader has not been told, and what they were told that no longer stands."""

from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet

from loomworks.language.dates import long_date
from loomworks.record.models import Event
from rooms.memory import events as note_events
from rooms.memory.models import State, VersionStatus
from rooms.shaping.composing.parts import Material, News
from rooms.shaping.models import Block, Citation, Shape
from rooms.shaping.selectors import live_citations


def news_for(shape: Shape, material: Material) -> News:
    """A chosen period goes by when things were said. Otherwise it is whatever was saved since the last report."""
    start = shape.since_position
    statuses = VersionStatus.objects.filter(engagement_id=shape.engagement_id)
    ended = statuses.filter(committed_position__lte=start, ended_position__gt=start)
    stood = set(ended.values_list("assertion_id", flat=True))
    told = live_citations().filter(shape__in=_earlier_reports(shape))
    withdrawn = _places(told.filter(assertion__in=ended.filter(state=State.RETRACTED).values("assertion_id")), shape)
    if material.period:
        return News(shape.since, {note.id for note in material.notes}, withdrawn=withdrawn)
    arrived = set(statuses.filter(committed_position__gt=start).values_list("version_id", flat=True))
    changed = {note.id for note in material.notes if note.version_id in arrived}
    return News(shape.since, (changed - stood) | _released(shape, material, told), changed & stood, withdrawn)


def _earlier_reports(shape: Shape) -> QuerySet[Shape]:
    confirmed = Shape.objects.filter(shaping=shape.shaping_id, state=Shape.State.CONFIRMED, number__lt=shape.number)
    return confirmed.filter(Q(renders=None) | Q(renders__retired_by=None))


def _released(shape: Shape, material: Material, told: QuerySet[Citation]) -> set[UUID]:
    """Notes that the last report left out as internal, and that no longer are."""
    if not (shape.outside_reader and shape.since_position):
        return set()
    kinds = (note_events.MARKED.name, note_events.SOURCE_MARKED.name)
    marks = Event.objects.filter(engagement=shape.engagement_id, kind__in=kinds, position__gt=shape.since_position)
    marked = set(marks.values_list("subject_id", flat=True))
    released = {note.id for note in material.notes if note.id in marked or note.source_id in marked}
    return released - set(told.values_list("assertion_id", flat=True)) if released else set()


def _places(citations: QuerySet[Citation], shape: Shape) -> list[str]:
    """Where its reader saw each: “entry 2 under ‘Decisions’ in the report of 3 March 2025”."""
    blocks = Block.objects.filter(id__in=citations.values("block_id")).select_related("shape")
    zone, places = ZoneInfo(shape.requested_by.time_zone), []
    for block in blocks.order_by("shape__number", "place"):
        above = block.shape.blocks.filter(removed=False, place__lte=block.place).order_by("-place")
        heading = above.filter(kind=Block.Kind.HEADING).first()
        entries = above.filter(place__gt=heading.place if heading else -1).exclude(origin=Block.Origin.SYSTEM).count()
        # A heading that a person wrote may repeat the withdrawn words.
        under = f" under “{heading.text}”" if heading and heading.origin == Block.Origin.SYSTEM else ""
        day = long_date((block.shape.confirmed_at or block.shape.created_at).astimezone(zone))
        places.append(f"{f'entry {entries}{under}' if under else 'an entry'} in the report of {day}")
    return list(dict.fromkeys(places))
