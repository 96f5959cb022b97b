"""An artifact that carries erased text loses all of its files. Its row stays, marked as erased."""

from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK
from rooms.rendering.models import Composition, Letterhead, Render, RenderFile, RenderType
from rooms.rendering.storage import stored_names
from rooms.shaping.models import Block, Citation


def erase(erasure: Erasure) -> None:
    engagement = erasure.engagement
    renders = Render.objects.filter(engagement=engagement, erased=False)
    if not erasure.everything:
        renders = renders.filter(shape__in=_shapes_with_the_text(erasure))
    for render in renders:
        erasure.files |= stored_names(render) | {str(each.file) for each in render.files.all()}
    produced = list(renders.filter(produced_at__isnull=False).values_list("id", flat=True))
    RenderFile.objects.filter(render__in=produced).delete()
    Composition.objects.filter(render__in=produced).update(findings=[])
    Render.objects.filter(id__in=produced).update(erased=True, missing_characters="")
    if erasure.everything:
        RenderType.objects.filter(engagement=engagement).update(name=ERASED_MARK, review_instructions="")
        letterheads = Letterhead.objects.filter(engagement=engagement)
        erasure.files.update(letterheads.exclude(logo="").values_list("logo", flat=True))
        letterheads.update(team_name="", logo="")


def _shapes_with_the_text(erasure: Erasure) -> set[object]:
    """By citation, and by the words themselves where a person copied them into a block or a title."""
    rendered = Render.objects.filter(engagement=erasure.engagement, erased=False)
    citations = Citation.objects.filter(shape__in=rendered.values("shape"), block__removed=False)
    cited = citations.values_list("shape_id", "assertion_id").iterator(chunk_size=5000)
    found: set[object] = {shape_id for shape_id, assertion_id in cited if assertion_id in erasure.assertion_ids}
    typed = Block.objects.filter(shape__in=rendered.values("shape"), removed=False, author__isnull=False)
    for words in (typed.values_list("shape_id", "text"), rendered.values_list("shape_id", "shape__title")):
        found.update(shape_id for shape_id, text in words if erasure.appears_in(text))
    return found
