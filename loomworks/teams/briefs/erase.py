from loomworks.record.erasure import Erasure
from loomworks.teams.briefs.models import Finding
from loomworks.teams.briefs.selectors import seed_versions


def erase(erasure: Erasure) -> None:
    """A part of the brief that repeats the erased words goes, and so does a question that may quote that part."""
    for seed in seed_versions(engagement=erasure.engagement):
        erasure.text_ids.update(text.id for text in seed.texts.values() if erasure.appears_in(text.body))
    for finding in Finding.objects.filter(engagement=erasure.engagement).select_related("seed", "message", "rationale"):
        is_about_erased = getattr(finding.seed, f"{finding.part}_id") in erasure.text_ids
        for text in filter(None, (finding.message, finding.rationale)):
            if is_about_erased or erasure.appears_in(text.body):
                erasure.text_ids.add(text.id)
