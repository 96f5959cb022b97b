"""An artifact that carries erased text loses all of its files. Its row stays, marked as erased."""

from uuid import UUID

from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK, Text
from loomworks.record.replay import events_of
from rooms.rendering import events
from rooms.rendering.models import Composition, Letterhead, Render, RenderFile, RenderType
from rooms.rendering.storage import stored_names
from rooms.shaping.models import Block, Citation

WITH_TEXTS = (events.TYPE_DECLARED, events.TYPE_CHANGED, events.RETIRED, events.ACCEPTED, events.SENT_BACK)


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
    _erase_quotations(erasure)
    if erasure.everything:
        letterheads = Letterhead.objects.filter(engagement=engagement)
        erasure.files.update(letterheads.exclude(logo="").values_list("logo", flat=True))
        letterheads.update(team_name="", logo="")


def _shapes_with_the_text(erasure: Erasure) -> set[UUID]:
    """By citation, and by the words themselves where they were copied into a block or a title."""
    rendered = Render.objects.filter(engagement=erasure.engagement, erased=False)
    citations = Citation.objects.filter(shape__in=rendered.values("shape"), block__removed=False)
    cited = citations.values_list("shape_id", "assertion_id").iterator(chunk_size=5000)
    found: set[UUID] = {shape_id for shape_id, assertion_id in cited if assertion_id in erasure.assertion_ids}
    blocks = Block.objects.filter(shape__in=rendered.values("shape"), removed=False)
    for words in (blocks.values_list("shape_id", "text").iterator(), rendered.values_list("shape_id", "shape__title")):
        found.update(shape_id for shape_id, text in words if erasure.appears_in(text))
    return found


def _erase_quotations(erasure: Erasure) -> None:
    """Checklists, findings and reasons that repeat the erased words."""
    engagement = erasure.engagement
    for kind in RenderType.objects.filter(engagement=engagement):
        if erasure.everything or erasure.appears_in(f"{kind.name}\n{kind.review_instructions}"):
            RenderType.objects.filter(id=kind.id).update(name=ERASED_MARK, review_instructions="")
    for review in Composition.objects.filter(engagement=engagement):
        if any(erasure.appears_in(each["quotation"]) for each in review.findings):
            Composition.objects.filter(id=review.id).update(findings=[])
    named = [text_id for event in events_of(engagement, *WITH_TEXTS) for text_id in event.text_ids.values()]
    texts = Text.objects.filter(id__in=named)
    erasure.text_ids.update(text.id for text in texts if erasure.appears_in(text.body))
