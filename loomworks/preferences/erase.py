from loomworks.preferences.models import Tag
from loomworks.record.erasure import Erasure


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        Tag.objects.filter(engagement=erasure.engagement).delete()
