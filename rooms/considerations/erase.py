from uuid import UUID

from loomworks.record.erasure import Erasure
from loomworks.record.models import Event, Text
from rooms.considerations.models import Consideration, DriftWatch


def erase(erasure: Erasure) -> None:
    """A discussion that is about an erased note, or quotes one, may also paraphrase it. So all of its text goes."""
    if erasure.everything:
        DriftWatch.objects.filter(engagement=erasure.engagement).delete()
        return
    erased = {str(version_id) for version_id in erasure.version_ids}
    for consideration in Consideration.objects.filter(engagement=erasure.engagement):
        history = Event.objects.filter(engagement=erasure.engagement, subject_id=consideration.id)
        text_ids = {UUID(text_id) for event in history for text_id in event.text_ids.values()}
        bodies = Text.objects.filter(id__in=text_ids).values_list("body", flat=True)
        if erased.intersection([str(consideration.note_id), *consideration.rests_on]) or any(
            map(erasure.appears_in, bodies)
        ):
            erasure.text_ids.update(text_ids)
