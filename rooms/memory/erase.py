from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK
from rooms.memory.models import Assertion, AssertionVersion, Source, Tally


def erase(erasure: Erasure) -> None:
    notes = Assertion.objects.filter(engagement=erasure.engagement)
    sources = Source.objects.filter(engagement=erasure.engagement)
    if not erasure.everything:
        notes, sources = (
            notes.filter(id__in=erasure.assertion_ids),
            sources.filter(id__in=[erasure.source_id] if erasure.source_id else []),
        )
        for ids in AssertionVersion.objects.filter(assertion__in=notes).values_list("text_id", "status__rationale_id"):
            erasure.text_ids.update(filter(None, ids))
    notes.update(heading=[], locator="")
    for source in sources:
        source.name = f"{ERASED_MARK} {source.id}"
        source.save(update_fields=["name"])
    # The erasure's event comes next. Moving the position to it retires every stored answer and cached index.
    Tally.objects.filter(engagement=erasure.engagement).update(position=erasure.engagement.position + 1)
