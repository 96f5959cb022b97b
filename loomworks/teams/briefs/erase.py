from loomworks.record.erasure import Erasure
from loomworks.teams.briefs.models import Finding


def erase(erasure: Erasure) -> None:
    """A question about a part of the brief may reword it, so it goes when that part loses words."""
    for finding in (
        Finding.objects.filter(engagement=erasure.engagement).select_related("seed") if erasure.digests else ()
    ):
        if getattr(finding.seed, f"{finding.part}_id") in erasure.digests:
            erasure.text_ids.add(finding.message_id)
