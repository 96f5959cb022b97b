from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.teams.briefs.models import Finding, Induction, SeedVersion
from loomworks.teams.briefs.parts import PARTS


@dataclass(frozen=True)
class Brief:
    """A project's brief as it stands. Before anybody writes one it is version 0, with every part empty."""

    version: int
    parts: dict[str, str]
    findings: list[Finding]
    induction: Induction | None

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.state == Finding.State.OPEN]

    @property
    def is_reviewed(self) -> bool:
        return self.induction is not None and self.induction.finished


def seed_versions(*, engagement: Engagement) -> QuerySet[SeedVersion]:
    """Newest first."""
    return SeedVersion.objects.filter(engagement=engagement).select_related("author", *PARTS).order_by("-number")


def brief_parts(*, engagement: Engagement) -> dict[str, str]:
    seed = seed_versions(engagement=engagement).first()
    return seed.parts if seed else dict.fromkeys(PARTS, "")


def read_brief(*, engagement: Engagement) -> Brief:
    seed = seed_versions(engagement=engagement).select_related("induction__job").first()
    if seed is None:
        return Brief(0, dict.fromkeys(PARTS, ""), [], None)
    findings = sorted(_findings(engagement).filter(is_current=True), key=lambda one: list(PARTS).index(one.part))
    return Brief(seed.number, seed.parts, findings, seed.induction)


def get_finding(*, engagement: Engagement, finding_id: UUID) -> Finding:
    finding = _findings(engagement).filter(id=finding_id).first()
    if finding is None:
        raise NotFound("There is no such question about this brief.")
    return finding


def _findings(engagement: Engagement) -> QuerySet[Finding]:
    return Finding.objects.filter(engagement=engagement).select_related("message", "rationale", "settled_by")
