from loomworks.record.erasure import Erasure
from loomworks.teams.models import Invitation


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        Invitation.objects.filter(engagement=erasure.engagement).update(label="")
