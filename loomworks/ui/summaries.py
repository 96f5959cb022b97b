"""What each room shows on its tab. The rooms sit above this package, so settings name their functions."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

ROOMS = ("memory", "manifestation", "shaping", "rendering")


@dataclass(frozen=True)
class RoomSummary:
    count: int = 0
    running: int = 0
    waiting: int = 0


def summarise_rooms(engagement: Any) -> dict[str, RoomSummary]:
    """The rooms that this engagement has, in order. Your space has only Memory."""
    rooms = ROOMS[:1] if engagement.is_personal else ROOMS
    return {room: _summarise(room, engagement) for room in rooms}


def _summarise(room: str, engagement: Any) -> RoomSummary:
    path = settings.ROOM_SUMMARIES.get(room)
    return import_string(path)(engagement) if path else RoomSummary()
