from uuid import UUID

from loomworks.record.erasure import Erasure
from loomworks.record.models import Event, Text
from rooms.considerations import events
from rooms.considerations.models import Consideration, DriftWatch


def erase(erasure: Erasure) -> None:
    """A discussion about an erased note may paraphrase it, so all of it goes. Elsewhere, only what quotes it."""
    if erasure.everything:
        DriftWatch.objects.filter(engagement=erasure.engagement).delete()
        return
    erased = {str(version_id) for version_id in erasure.version_ids}
    for consideration in Consideration.objects.filter(engagement=erasure.engagement):
        history = Event.objects.filter(engagement=erasure.engagement, subject_id=consideration.id)
        kinds = {UUID(text_id): event.kind for event in history for text_id in event.text_ids.values()}
        if erased.intersection([str(consideration.note_id), *consideration.rests_on]):
            erasure.text_ids.update(kinds)
        elif quoting := [text.id for text in Text.objects.filter(id__in=kinds) if erasure.appears_in(text.body)]:
            summaries = [text_id for text_id, kind in kinds.items() if kind == events.SUMMARISED.name]
            erasure.text_ids.update(quoting, summaries)
