from delegation.grants.models import ApprovalCard
from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK


def erase(erasure: Erasure) -> None:
    """A card's instruction may quote a note, and its steps name kinds of document that people made."""
    cards = ApprovalCard.objects.filter(engagement=erasure.engagement)
    if erasure.everything:
        cards.update(steps=[ERASED_MARK])
    instructions = cards.exclude(instruction=None).values_list("instruction_id", "instruction__body")
    erasure.text_ids.update(text_id for text_id, body in instructions if erasure.appears_in(body))
