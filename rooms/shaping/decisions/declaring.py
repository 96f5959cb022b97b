"""Declaring types of document, and making shapings. They decide who may read internal notes, so a person does it."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.utils.text import slugify

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import deciding
from loomworks.record.log import append_event, new_text
from loomworks.text import clean_line, clean_text
from rooms.manifestation.selectors import require_rooms
from rooms.memory.models import Force
from rooms.shaping import events
from rooms.shaping.composing.declared import FORMS, TAKES
from rooms.shaping.models import ShapeType, Shaping
from rooms.shaping.selectors import get_shape_type, get_shape_type_by_id, get_shaping, shape_types_of, shapings_of
from rooms.shaping.selectors.recipes import definition_of

MOST_TYPES = 100
MOST_SHAPINGS = 500
MOST_SECTIONS = 40
MOST_PHRASES = 50
LONGEST_SECTION = 10_000
Fields = Mapping[str, Any]


def declare_shape_type(*, engagement: Engagement, actor: ActorRef, fields: Fields) -> ShapeType:
    """`fields` are those of `ShapeType.DEFINITION`. It comes with a default shaping, so it can be drafted at once."""
    with deciding(engagement=engagement, actor=actor):
        require_rooms(engagement)
        keys = set(shape_types_of(engagement).values_list("key", flat=True))
        if len(keys) >= MOST_TYPES:
            raise Conflict(f"A project can have {MOST_TYPES} types of document.")
        shape_type = ShapeType(engagement=engagement, place=len(keys))
        _define(shape_type, {"name": "", "sections": [], **fields})
        _refuse_namesake(shape_type)
        base = slugify(shape_type.name).replace("-", "_")[:50] or "type"
        shape_type.key = next(
            key for key in (base, *(f"{base}_{n}" for n in range(2, len(keys) + 3))) if key not in keys
        )
        _record(shape_type, actor)
        _record(Shaping(engagement=engagement, shape_type=shape_type, is_default=True, name=shape_type.name), actor)
    return shape_type


def change_shape_type(
    *, engagement: Engagement, actor: ActorRef, shape_type_id: UUID, version: int, fields: Fields
) -> ShapeType:
    with deciding(engagement=engagement, actor=actor):
        shape_type = get_shape_type_by_id(engagement=engagement, shape_type_id=shape_type_id)
        if shape_type.built_in and fields.get("sections"):
            raise Invalid("A built-in type has its own sections. Declare a new type to choose others.")
        old_name = shape_type.name
        _change(
            shape_type, actor, version, {k: v for k, v in fields.items() if k != "sections" or not shape_type.built_in}
        )
        # Cards and titles show the shaping's name, which is the type's until somebody gives it another.
        for shaping in shape_type.shapings.filter(is_default=True, name=old_name):
            _change(shaping, actor, shaping.version, {"name": shape_type.name})
    return shape_type


def create_shaping(*, engagement: Engagement, actor: ActorRef, shape_type: str, fields: Fields) -> Shaping:
    """`fields` are those of `Shaping.DEFINITION`."""
    with deciding(engagement=engagement, actor=actor):
        if shapings_of(engagement).count() >= MOST_SHAPINGS:
            raise Conflict(f"A project can have {MOST_SHAPINGS} shapings.")
        shaping = Shaping(engagement=engagement, shape_type=get_shape_type(engagement=engagement, key=shape_type))
        _define(shaping, {"name": "", **fields})
        _refuse_namesake(shaping)
        _record(shaping, actor)
    return shaping


def change_shaping(
    *, engagement: Engagement, actor: ActorRef, shaping_id: UUID, version: int, fields: Fields
) -> Shaping:
    with deciding(engagement=engagement, actor=actor):
        shaping = get_shaping(engagement=engagement, shaping_id=shaping_id)
        _change(shaping, actor, version, fields)
    return shaping


def set_shaping_hidden(*, engagement: Engagement, actor: ActorRef, shaping_id: UUID, hidden: bool) -> Shaping:
    """A hidden shaping is no longer offered; its drafts and artifacts stay."""
    with deciding(engagement=engagement, actor=actor):
        shaping = get_shaping(engagement=engagement, shaping_id=shaping_id)
        if shaping.hidden != hidden:
            shaping.hidden = hidden
            shaping.save()
            kind = events.SHAPING_HIDDEN
            append_event(engagement=engagement, actor=actor, kind=kind, subject_id=shaping.id, data={"hidden": hidden})
    return shaping


def _change(recipe: ShapeType | Shaping, actor: ActorRef, version: int, fields: Fields) -> None:
    if recipe.version != version:
        detail = f"“{recipe}” is now at version {recipe.version}, and you saw version {version}. Look at it again."
        raise Conflict(detail, code="stale_version")
    before, old_name = definition_of(recipe), recipe.name
    _define(recipe, fields)
    if recipe.name != old_name:
        _refuse_namesake(recipe)
    if definition_of(recipe) != before:
        recipe.version += 1
        _record(recipe, actor)


def _refuse_namesake(recipe: ShapeType | Shaping) -> None:
    """Two cards with one name may differ in who reads them, and nobody could tell which keeps internal notes."""
    types, shapings = shape_types_of(recipe.engagement), shapings_of(recipe.engagement)
    if isinstance(recipe, ShapeType):
        types, shapings = types.exclude(id=recipe.id), shapings.exclude(shape_type=recipe.id, is_default=True)
    else:
        types = types.exclude(id=recipe.shape_type_id) if recipe.is_default else types
        shapings = shapings.exclude(id=recipe.id)
    taken = (*types.values_list("name", flat=True), *shapings.values_list("name", flat=True))
    if recipe.name.casefold() in map(str.casefold, taken):
        raise Conflict(f"There is already a document called “{recipe.name}”. Choose another name.", code="name_taken")


def _define(recipe: ShapeType | Shaping, fields: Fields) -> None:
    for name in recipe.DEFINITION:
        if name in fields:
            setattr(recipe, name, CLEANERS[name](fields[name]))


def _record(recipe: ShapeType | Shaping, actor: ActorRef) -> None:
    recipe.save()
    append_event(
        engagement=recipe.engagement,
        actor=actor,
        kind=events.TYPE_DECLARED if isinstance(recipe, ShapeType) else events.SHAPING_SAVED,
        subject_id=recipe.id,
        data={"version": recipe.version, "outside_reader": recipe.outside_reader},
        texts={"definition": new_text(recipe.engagement, definition_of(recipe))},
    )


def _choice(value: str, choices: Sequence[str], name: str) -> str:
    if value not in choices:
        raise Invalid(f"{name} must be one of: {', '.join(choices)}.")
    return value


def _phrases(values: Sequence[str]) -> list[str]:
    if len(values) > MOST_PHRASES:
        raise Invalid(f"Give at most {MOST_PHRASES} words or phrases.")
    return [phrase for value in values if (phrase := clean_line(value, name="A phrase", required=False))]


def _selection(selection: Fields) -> dict[str, list[str]]:
    cleaned = {name: _phrases(selection.get(name) or []) for name in ("words", "without", "sources")}
    cleaned["forces"] = [
        _choice(force, Force.values, "A force") for force in dict.fromkeys(selection.get("forces") or [])
    ]
    return {name: values for name, values in cleaned.items() if values}


def _sections(sections: Sequence[Fields]) -> list[dict[str, Any]]:
    if not 1 <= len(sections) <= MOST_SECTIONS:
        raise Invalid(f"A type needs between 1 and {MOST_SECTIONS} sections.")
    if not all(0 <= (section.get("limit") or 0) <= LONGEST_SECTION for section in sections):
        raise Invalid(f"A section's limit is between 1 and {LONGEST_SECTION:,}.")
    return [
        {
            "title": clean_line(section.get("title", ""), name=f"The title of section {number}"),
            "takes": _choice(section.get("takes", "matching"), list(TAKES), "What a section takes"),
            "words": _phrases(section.get("words") or []),
            "form": _choice(section.get("form", "prose"), list(FORMS), "A section's form"),
            "limit": section.get("limit") or None,
        }
        for number, section in enumerate(sections, 1)
    ]


CLEANERS: dict[str, Any] = {
    "name": lambda value: clean_line(value, name="The name", limit=100),
    "description": lambda value: clean_line(value, name="The description", limit=300, required=False),
    "reader": lambda value: clean_line(value, name="The reader", required=False),
    "title": lambda value: clean_line(value, name="The title", required=False),
    "instructions": lambda value: clean_text(value, name="The guidance", limit=4_000, required=False),
    "length": lambda value: _choice(value, Shaping.Length.values, "The length"),
    "outside_reader": bool,
    "selection": _selection,
    "sections": _sections,
}
