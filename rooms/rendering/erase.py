"""An artifact that carries erased text loses all of its files. Its row stays, marked as erased."""

from loomworks.record.erasure import Erasure, chunks
from loomworks.record.models import Text
from loomworks.record.replay import events_of
from loomworks.teams.events import CREATED, RENAMED
from rooms.rendering.models import Composition, Letterhead, Render, RenderFile
from rooms.rendering.storage import stored_names
from rooms.shaping.models import Block, Citation, Shape, ShapeType


def erase(erasure: Erasure) -> None:
    for render in renders_carrying(erasure):
        erasure.files |= stored_names(render) | {str(each.file) for each in render.files.all()}
        RenderFile.objects.filter(render=render).delete()
        Composition.objects.filter(render=render).update(findings=[])
        Render.objects.filter(id=render.id).update(erased=True, missing_characters="")
    if erasure.everything:
        Letterhead.objects.filter(engagement=erasure.engagement).update(logo="")
    # What a killed attempt left. An attempt that is running starts again.
    for render in Render.objects.filter(engagement=erasure.engagement, produced_at=None):
        erasure.files |= stored_names(render)


def renders_carrying(erasure: Erasure) -> list[Render]:
    """A document prints its blocks, its sources' words and headings, and the names of its type, project and team."""
    produced = Render.objects.filter(engagement=erasure.engagement, erased=False, produced_at__isnull=False)
    if not (renders := list(produced.select_related("shape").order_by("number"))):
        return []
    if erasure.everything or erasure.changed[Letterhead] or _renames_the_project(erasure):
        return renders
    shapes = set(erasure.changed[Shape])
    for chunk in chunks(erasure.assertion_ids | erasure.reworded_ids):
        cited = Citation.objects.filter(assertion__in=chunk, block__removed=False)
        shapes.update(cited.values_list("shape", flat=True).distinct())
    for chunk in chunks(erasure.changed[Block]):
        shapes.update(Block.objects.filter(id__in=chunk, removed=False).values_list("shape", flat=True).distinct())
    return [
        each for each in renders if each.shape_id in shapes or each.shape.shape_type_id in erasure.changed[ShapeType]
    ]


def _renames_the_project(erasure: Erasure) -> bool:
    changed = set(map(str, {*erasure.digests, *erasure.changed[Text]}))
    return bool(changed) and any(e.text_ids["name"] in changed for e in events_of(erasure.engagement, CREATED, RENAMED))
