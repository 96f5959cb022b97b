"""What each room shows on its tab. The rooms sit above this package, so settings name their functions."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks.engagements.models import Engagement

ROOMS = ("memory", "manifestation", "shaping", "rendering")


@dataclass(frozen=True)
class RoomSummary:
    count: int = 0
    running: int = 0
    waiting: int = 0


def summarise_rooms(engagement: Engagement) -> dict[str, RoomSummary]:
    """The rooms that this engagement has, in order. Your space has only Memory."""
    rooms = ROOMS[:1] if engagement.is_personal else ROOMS
    return {room: import_string(settings.ROOM_SUMMARIES[room])(engagement) for room in rooms}
