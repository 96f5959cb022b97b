"""Writing, waiving and finalising a brief: each is an Operator's own act."""

from collections.abc import Mapping
from uuid import UUID, uuid4

from django.db import transaction
from django.urls import reverse

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.actions import enqueue, enqueue_upkeep
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.teams.briefs import events
from loomworks.teams.briefs.models import Finding, Induction, SeedVersion
from loomworks.teams.briefs.parts import MAX_PART_LENGTH, PARTS
from loomworks.teams.briefs.selectors import Brief, get_finding, read_brief, seed_versions
from loomworks.teams.creation import create_engagement
from loomworks.teams.decisions.membership import change_state, refuse_archived, refuse_personal
from loomworks.text import clean_text


def start_project(
    *, name: str, actor: ActorRef, parts: Mapping[str, str] | None = None, candidate: bool = False
) -> Engagement:
    """A project with the first version of its brief. A candidate becomes active when its brief is finalised."""
    state = Engagement.State.CANDIDATE if candidate else Engagement.State.ACTIVE
    with transaction.atomic():
        engagement = create_engagement(name=name, actor=actor, state=state)
        amend_brief(engagement=engagement, actor=actor, parts=parts or {}, version=0)
    return engagement


def amend_brief(*, engagement: Engagement, actor: ActorRef, parts: Mapping[str, str], version: int) -> Brief:
    """Add a version in which `parts` replace what `version` said, and have it reviewed. No change adds nothing."""
    wanted = clean_parts(parts)
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_personal(access.engagement)
        refuse_archived(access.engagement)
        brief = read_brief(engagement=engagement)
        changes = {name: text for name, text in wanted.items() if text != brief.parts[name]}
        if brief.version and not changes:
            return brief
        _refuse_stale(brief, version)
        _add_version(engagement, actor, changes)
        outdated = Finding.objects.filter(engagement=engagement, is_current=True, part__in=changes)
        outdated.filter(state=Finding.State.OPEN).update(state=Finding.State.ADDRESSED, settled_by=actor.responsible)
        outdated.update(is_current=False)
        return read_brief(engagement=engagement)


def waive_finding(*, engagement: Engagement, actor: ActorRef, finding_id: UUID, rationale: str = "") -> Finding:
    rationale = clean_text(rationale, name="The reason", limit=REASON_LIMIT, required=False)
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_archived(access.engagement)
        finding = get_finding(engagement=engagement, finding_id=finding_id)
        if finding.state == Finding.State.ADDRESSED:
            raise Conflict("That part of the brief has been rewritten since. Reload to see it.", code="stale_version")
        if finding.state == Finding.State.OPEN:
            texts = {"rationale": new_text(engagement, rationale)} if rationale else {}
            append_event(engagement=engagement, actor=actor, kind=events.WAIVED, subject_id=finding.id, texts=texts)
            finding.state, finding.settled_by = Finding.State.WAIVED, actor.responsible
            finding.rationale = texts.get("rationale")
            finding.save()
    return finding


def finalise_brief(*, engagement: Engagement, actor: ActorRef, version: int, waive_rest: bool = False) -> Brief:
    """Make a candidate active. Unless the person waives the rest, the review must be over and its findings settled."""
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_archived(access.engagement)
        brief = read_brief(engagement=engagement)
        _refuse_stale(brief, version)
        if access.engagement.state == Engagement.State.CANDIDATE:
            if not waive_rest:
                _refuse_unsettled(brief)
            for finding in brief.open_findings:
                waive_finding(engagement=engagement, actor=actor, finding_id=finding.id)
            data = {"version": brief.version, "reviewed": brief.is_reviewed}
            append_event(engagement=engagement, actor=actor, kind=events.FINALISED, subject_id=engagement.id, data=data)
            change_state(engagement=engagement, actor=actor, state=Engagement.State.ACTIVE)
        return read_brief(engagement=engagement)


def clean_parts(parts: Mapping[str, str]) -> dict[str, str]:
    if unknown := set(parts) - set(PARTS):
        raise Invalid(f"A brief has no part called {min(unknown)}. Its parts are {', '.join(PARTS)}.")
    return {
        name: clean_text(text, name=PARTS[name].label, limit=MAX_PART_LENGTH, required=False)
        for name, text in parts.items()
    }


def _add_version(engagement: Engagement, actor: ActorRef, changes: Mapping[str, str]) -> None:
    previous = seed_versions(engagement=engagement).first()
    texts = {name: text for name, text in (previous.texts if previous else {}).items() if name not in changes}
    texts |= {name: new_text(engagement, body) for name, body in changes.items() if body}
    seed_id, number = uuid4(), previous.number + 1 if previous else 1
    # An erased text has lost its salt, so the event names only the new ones; the rest follow from the version before.
    event = append_event(
        engagement=engagement,
        actor=actor,
        kind=events.AMENDED,
        subject_id=seed_id,
        data={"version": number, "changed": sorted(changes)},
        texts={name: text for name, text in texts.items() if name in changes},
    )
    seed = SeedVersion.objects.create(
        id=seed_id, engagement=engagement, number=number, author=actor.responsible, created_at=event.at, **texts
    )
    url = reverse("briefs:brief", args=[engagement.id])
    job = enqueue(kind="induct_seed", cause=event, label="Reviewing the brief", subject_id=seed.id, url=url)
    Induction.objects.create(engagement=engagement, seed=seed, job=job)
    if changes:
        enqueue_upkeep(kind="check_drift", cause=event)


def _refuse_stale(brief: Brief, version: int) -> None:
    if version != brief.version:
        raise Conflict(
            f"The brief is now at version {brief.version}, and you were looking at version {version}. "
            "Copy your changes, then reload.",
            code="stale_version",
        )


def _refuse_unsettled(brief: Brief) -> None:
    if not brief.is_reviewed:
        raise Conflict("The review of this version of the brief has not finished.", code="review_pending")
    if brief.open_findings:
        parts = ", ".join(finding.part for finding in brief.open_findings)
        raise Conflict(f"The brief has open questions ({parts}). Answer or waive each first.", code="open_findings")
