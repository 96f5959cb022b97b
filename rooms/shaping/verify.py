from collections.abc import Iterator
from datetime import date
from typing import Any

from loomworks.engagements.models import Engagement
from loomworks.record.models import Text
from loomworks.record.replay import Problem, Replay, events_of
from rooms.shaping import events
from rooms.shaping.models import Shape, ShapeType, Shaping
from rooms.shaping.selectors.content import content_digest
from rooms.shaping.selectors.recipes import definition_of


def verify(engagement: Engagement) -> Iterator[Problem]:
    yield from _recipes(engagement)
    yield from _shapes(engagement)


def _shapes(engagement: Engagement) -> Iterator[Problem]:
    replay = Replay("draft")
    kinds = (events.REQUESTED, events.PRODUCED, events.EDITED, events.CONFIRMED, events.RETIRED)
    for event in events_of(engagement, *kinds):
        data, texts = event.data, event.text_ids
        columns: dict[str, Any]
        if event.kind == events.REQUESTED.name:
            columns = {
                "state": Shape.State.PRODUCING,
                "number": data["number"],
                "shape_type_id": data["type"],
                "shaping_id": data["shaping"],
                "manifestation_id": data["manifestation"],
                "follows_id": data["follows"],
                "feedback_id": texts.get("feedback"),
                "confirmed_by_id": None,
            }
            if "until" in data:
                columns |= {name: data[name] and date.fromisoformat(data[name]) for name in ("since", "until")}
        elif event.kind == events.CONFIRMED.name:
            columns = {"state": Shape.State.CONFIRMED, "confirmed_by_id": event.actor_id, "confirmed_at": event.at}
            columns["rationale_id"] = texts.get("rationale")
        elif event.kind == events.RETIRED.name:
            columns = {"state": Shape.State.RETIRED, "retired_by_id": event.actor_id, "retired_at": event.at}
            columns["retirement_reason_id"] = texts.get("rationale")
        else:
            columns = {"state": Shape.State.PENDING, "version": data["version"], "gap_count": data["gaps"]}
            columns |= {"seal_id": texts["seal"], "content": True}
            if event.kind == events.PRODUCED.name:
                columns["outside_reader"] = data["outside_reader"]
        replay.set(event, **columns)
    shapes = Shape.objects.filter(engagement=engagement).select_related("seal")
    yield from replay.compare(vars(shape) | {"content": _is_as_sealed(shape)} for shape in shapes)


def _is_as_sealed(shape: Shape) -> bool:
    return shape.seal is not None and (shape.seal.is_erased or shape.seal.body == content_digest(shape))


def _recipes(engagement: Engagement) -> Iterator[Problem]:
    types, shapings = Replay("document type"), Replay("shaping")
    definitions: dict[str, str] = {}
    kinds = (events.DEFAULTS_DECLARED, events.TYPE_DECLARED, events.SHAPING_SAVED, events.SHAPING_HIDDEN)
    for event in events_of(engagement, *kinds):
        data = event.data
        if event.kind == events.DEFAULTS_DECLARED.name:
            for each in data["types"]:
                types.set(event, each["type"], key=each["key"], version=1, outside_reader=each["outside_reader"])
                shapings.set(event, each["shaping"], shape_type_id=each["type"], version=1, hidden=False)
        elif event.kind == events.SHAPING_HIDDEN.name:
            shapings.set(event, hidden=data["hidden"])
        else:
            replay = types if event.kind == events.TYPE_DECLARED.name else shapings
            replay.set(event, version=data["version"], outside_reader=data["outside_reader"], definition=True)
            definitions[str(event.subject_id)] = event.text_ids["definition"]
    texts = {str(text.id): text for text in Text.objects.filter(id__in=definitions.values())}

    def row(recipe: ShapeType | Shaping) -> dict[str, Any]:
        text = texts.get(definitions.get(str(recipe.id), ""))
        return vars(recipe) | {
            "definition": text is not None and (text.is_erased or text.body == definition_of(recipe))
        }

    yield from types.compare(row(each) for each in ShapeType.objects.filter(engagement=engagement))
    yield from shapings.compare(row(each) for each in Shaping.objects.filter(engagement=engagement))
