"""Gives a project the built-in types of document: when it is made, imported, or met by a release that has more."""

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.log import append_event
from rooms.shaping import events
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.models import ShapeType, Shaping
from rooms.shaping.selectors import shape_types_of


def declare_default_types(*, engagement: Engagement, actor: ActorRef) -> None:
    """Those that it lacks. The caller holds the project's lock."""
    present = list(shape_types_of(engagement))
    had, keys = {each.built_in_key for each in present}, {each.key for each in present}
    names = {each.name.casefold() for each in present}
    types = ShapeType.objects.bulk_create(
        ShapeType(
            engagement=engagement,
            # A type that people declared keeps its key and its name.
            key=ShapeType.SPARE_KEY + key if key in keys else key,
            name=f"{each.name} (built in)" if each.name.casefold() in names else each.name,
            place=place,
            built_in=True,
            description=each.description,
            reader=each.reader,
            outside_reader=each.outside_reader,
        )
        for place, (key, each) in enumerate((pair for pair in BUILT_IN.items() if pair[0] not in had), len(present))
    )
    if not types:
        return
    shapings = Shaping.objects.bulk_create(
        Shaping(engagement=engagement, shape_type=each, is_default=True, name=each.name) for each in types
    )
    declared = [
        {"key": each.key, "type": each.id, "outside_reader": each.outside_reader, "shaping": shaping.id}
        for each, shaping in zip(types, shapings, strict=True)
    ]
    kind = events.DEFAULTS_DECLARED
    append_event(engagement=engagement, actor=actor, kind=kind, subject_id=engagement.id, data={"types": declared})
