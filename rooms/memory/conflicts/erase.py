from loomworks.record.erasure import Erasure, chunks
from rooms.memory.conflicts.models import Flag


def erase(erasure: Erasure) -> None:
    """A flag holds no text, but "repeats #12" would tell what #12 said."""
    for chunk in chunks(erasure.assertion_ids):
        Flag.objects.filter(held__assertion__in=chunk).delete()
        Flag.objects.filter(saved__assertion__in=chunk).delete()
