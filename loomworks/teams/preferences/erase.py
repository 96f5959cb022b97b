from loomworks.record.erasure import Erasure
from loomworks.teams.preferences.models import Tag


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        Tag.objects.filter(engagement=erasure.engagement).delete()
