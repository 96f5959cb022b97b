from loomworks.record.erasure import Erasure, chunks
from rooms.memory.answers.models import Answer, AnswerUse


def erase(erasure: Erasure) -> None:
    """An answer goes if the model so much as read an erased word while writing it."""
    doomed = set(erasure.changed[Answer])
    for chunk in chunks(erasure.assertion_ids | erasure.reworded_ids):
        doomed.update(AnswerUse.objects.filter(version__assertion__in=chunk).values_list("answer", flat=True))
    for chunk in chunks(doomed):
        Answer.objects.filter(id__in=chunk).delete()
