from collections.abc import Iterator
from functools import partial
from uuid import UUID

from loomworks.record.erasure import Copy, Erasure, Sought, chunks
from loomworks.record.models import Event
from rooms.considerations.models import Comment, Consideration, DriftWatch
from rooms.memory.models import AssertionVersion


def erase(erasure: Erasure) -> None:
    """A summary may reword a comment that has lost words."""
    for chunk in chunks(erasure.digests):
        discussed = Comment.objects.filter(text__in=chunk).values("consideration")
        summaries = Consideration.objects.filter(id__in=discussed, summary__isnull=False)
        for consideration_id in summaries.values_list("id", flat=True):
            erasure.text_ids.update(_texts_of(consideration_id, erasure, only="summary"))
    if erasure.digests:  # It is a digest of the brief's constraints.
        DriftWatch.objects.filter(engagement=erasure.engagement).delete()


def find_copies(sought: Sought) -> Iterator[Copy]:
    """A discussion about an erased note may paraphrase it, so all of it goes."""
    if not sought.assertion_ids:
        return
    found = Consideration.objects.filter(engagement=sought.engagement).exclude(question__salt="")
    for each in found.select_related("question"):
        beneath = chunks(filter(None, [each.note_id, *each.rests_on]))
        notes = (AssertionVersion.objects.filter(id__in=ids).values_list("assertion", flat=True) for ids in beneath)
        if any(not sought.assertion_ids.isdisjoint(ids) for ids in notes):
            place = f"Consideration {each}, whole"
            yield Copy((Consideration, each.id), partial(_remove, each.id), place, each.question.body)


def _remove(consideration_id: UUID, erasure: Erasure) -> None:
    erasure.text_ids.update(_texts_of(consideration_id, erasure))


def _texts_of(consideration_id: UUID, erasure: Erasure, only: str = "") -> list[UUID]:
    history = [e for e in Event.objects.filter(subject_id=consideration_id) if e.engagement_id == erasure.engagement.id]
    return [UUID(id) for event in history for name, id in event.text_ids.items() if name == (only or name)]
