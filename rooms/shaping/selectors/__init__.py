"""Reads of types, shapings and drafts. The caller has already been given `Access` to the engagement."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.record.models import Event
from rooms.memory.models import CORRECTIONS, VersionStatus
from rooms.shaping import events
from rooms.shaping.models import Block, Citation, Shape, ShapeType, Shaping

INTERNAL = Q(assertion__internal=True) | Q(assertion__source__internal=True)
_SUCCESSORS = Shape.objects.filter(follows=OuterRef("pk"), state__in=(Shape.State.PENDING, Shape.State.CONFIRMED))
# A draft that has been drafted again can still be confirmed, but it no longer asks to be.
WAITING = Q(~Exists(_SUCCESSORS), state=Shape.State.PENDING)


def shape_types_of(engagement: Engagement) -> QuerySet[ShapeType]:
    return ShapeType.objects.filter(engagement=engagement).order_by("place")


def get_shape_type(*, engagement: Engagement, key: str) -> ShapeType:
    types = list(shape_types_of(engagement))
    if found := next((each for each in types if key in (each.key, str(each.id))), None):
        return found
    raise Invalid(f"There is no such type. Choose from {', '.join(each.key for each in types)}.", code="unknown_type")


def get_shape_type_by_id(*, engagement: Engagement, shape_type_id: UUID) -> ShapeType:
    if shape_type := shape_types_of(engagement).filter(id=shape_type_id).first():
        return shape_type
    raise NotFound("There is no such type of document in this project.")


def shapings_of(engagement: Engagement) -> QuerySet[Shaping]:
    found = Shaping.objects.filter(engagement=engagement).select_related("shape_type")
    return found.order_by("shape_type__place", "-is_default", "created_at")


def get_shaping(*, engagement: Engagement, shaping_id: UUID) -> Shaping:
    if shaping := shapings_of(engagement).filter(id=shaping_id).first():
        return shaping
    raise NotFound("There is no such shaping in this project.")


def all_shapes() -> QuerySet[Shape]:
    """Narrow it to the projects that the reader may see."""
    related = ("shape_type", "shaping", "manifestation", "job", "engagement", "requested_by", "confirmed_by")
    return Shape.objects.select_related(*related)


def shapes_of(engagement: Engagement) -> QuerySet[Shape]:
    return all_shapes().filter(engagement=engagement).order_by("-number")


def pending_shapes() -> QuerySet[Shape]:
    return all_shapes().filter(WAITING).order_by("-created_at")


def get_shape(*, engagement: Engagement, shape_id: UUID) -> Shape:
    if shape := shapes_of(engagement).filter(id=shape_id).first():
        return shape
    raise NotFound("There is no such draft in this project.")


def get_block(*, shape: Shape, block_id: UUID) -> Block:
    if block := blocks_with_notes(shape).filter(id=block_id).first():
        return block
    raise NotFound("There is no such block in this draft.")


def blocks_of(shape: Shape) -> QuerySet[Block]:
    """In order, removed ones included. None until the draft is whole."""
    blocks = Block.objects.filter(shape=shape).select_related("author").order_by("place")
    return blocks if shape.is_drafted else blocks.none()


def blocks_with_notes(shape: Shape) -> QuerySet[Block]:
    """`block.citations.all()` comes with each version's text, state and source."""
    cited = Citation.objects.select_related("version__text", "version__status", "assertion__source")
    return blocks_of(shape).prefetch_related(Prefetch("citations", cited.order_by("display_number")))


def live_citations() -> QuerySet[Citation]:
    """The citations that a reader would see: none of a removed block, or of a draft that is still being stored."""
    return Citation.objects.filter(block__removed=False, shape__seal__isnull=False)


def shapes_using(assertion_id: UUID) -> QuerySet[Shape]:
    using = live_citations().filter(assertion_id=assertion_id).values("shape_id")
    return all_shapes().filter(id__in=using).order_by("-number")


def outdated_citations(shape: Shape) -> QuerySet[Citation]:
    """Those whose note has since been corrected or withdrawn."""
    # Start from the corrections: they are few, and a handbook's citations are many.
    ended = VersionStatus.objects.filter(engagement_id=shape.engagement_id, state__in=CORRECTIONS)
    return live_citations().filter(shape=shape, version__in=ended.values("version_id")).order_by("display_number")


def unreviewed_numbers(shape: Shape) -> list[int]:
    """The corrected or withdrawn notes beneath blocks that nobody has rewritten since."""
    columns = ("display_number", "block_id", "version__status__ended_position")
    if not (outdated := list(outdated_citations(shape).values_list(*columns))):
        return []
    edits = Event.objects.filter(engagement=shape.engagement_id, kind=events.EDITED.name, subject_id=shape.id)
    rewritten = {each.data["block"]: each.position for each in edits.order_by("position") if _rewords(each)}
    return list(dict.fromkeys(number for number, block, ended in outdated if rewritten.get(str(block), 0) < ended))


def _rewords(edit: Event) -> bool:
    return bool(edit.data["edit"] == "edited" and edit.data.get("reworded"))


def internal_numbers(shape: Shape) -> list[int]:
    """Internal notes in a draft for an outside reader. A removed block counts: its heading may still echo it."""
    if not shape.for_outside_reader:
        return []
    internal = shape.citations.filter(INTERNAL)
    return list(internal.order_by("display_number").values_list("display_number", flat=True).distinct())


def refuse_internal(shape: Shape) -> None:
    if numbers := internal_numbers(shape):
        named = ", ".join(f"#{number}" for number in numbers[:20])
        detail = f"This draft is for an outside reader and uses notes that are now internal: {named}. Draft it again."
        raise Conflict(detail, code="internal_notes")


def gaps_of(shape: Shape) -> QuerySet[Block]:
    return blocks_of(shape).filter(kind=Block.Kind.GAP, removed=False)
