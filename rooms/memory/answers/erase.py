from loomworks.record.erasure import Erasure
from rooms.memory.answers.models import Answer


def erase(erasure: Erasure) -> None:
    """An answer goes if the model so much as read an erased note while writing it."""
    answers = Answer.objects.filter(engagement=erasure.engagement)
    (answers if erasure.everything else answers.filter(uses__version__assertion_id__in=erasure.assertion_ids)).delete()
