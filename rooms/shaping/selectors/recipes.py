"""The definitions of types and shapings, as their events keep them."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from loomworks.record.models import Event, Text
from rooms.shaping import events
from rooms.shaping.models import ShapeType, Shaping


@dataclass(frozen=True)
class RecipeVersion:
    version: int
    at: datetime
    by: str
    recipe: dict[str, Any]  # Empty once erased.


def definition_of(row: ShapeType | Shaping) -> str:
    return json.dumps({name: getattr(row, name) for name in row.DEFINITION}, sort_keys=True, ensure_ascii=False)


def versions_of(shaping: Shaping) -> list[RecipeVersion]:
    """Those that people saved, newest first."""
    saved = Event.objects.filter(subject_id=shaping.id, kind=events.SHAPING_SAVED.name).select_related("responsible")
    history = list(saved.order_by("-position"))
    texts = Text.objects.filter(id__in=[event.text_ids["definition"] for event in history])
    recipes: dict[str, dict[str, Any]] = {
        str(text.id): {} if text.is_erased else json.loads(text.body) for text in texts
    }
    return [
        RecipeVersion(
            event.data["version"],
            event.at,
            event.responsible.name if event.responsible else "",
            recipes[event.text_ids["definition"]],
        )
        for event in history
    ]
