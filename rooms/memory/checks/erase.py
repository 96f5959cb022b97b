from loomworks.record.erasure import Erasure
from rooms.memory.checks.models import TextCheck


def erase(erasure: Erasure) -> None:
    """Every stored check of the project goes: any of them may say the erased thing in other words."""
    TextCheck.objects.filter(engagement=erasure.engagement).delete()
