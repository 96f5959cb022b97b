from collections.abc import Sequence

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.log import append_event, new_text
from loomworks.teams.briefs import events
from loomworks.teams.briefs.models import Finding, Induction
from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.review import Gap
from loomworks.teams.briefs.selectors import seed_versions


def store_review(
    *, engagement: Engagement, actor: ActorRef, induction: Induction, gaps: Sequence[Gap], model: str, fallback: str
) -> None:
    """The caller holds the project's lock. A gap is dropped if its part has changed since, or has a finding already."""
    seed, latest = induction.seed, seed_versions(engagement=engagement)[0]
    closed = set(Finding.objects.filter(engagement=engagement, is_current=True).values_list("part", flat=True))
    closed |= {name for name in PARTS if seed.parts[name] != latest.parts[name]}
    for gap in gaps:
        if gap.part not in closed:
            closed.add(gap.part)
            _raise_finding(engagement, actor, induction, gap)
    Induction.objects.filter(id=induction.id).update(finished=True, model=model, fallback=fallback)
    data = {"induction": induction.id, "model": model}
    append_event(engagement=engagement, actor=actor, kind=events.REVIEWED, subject_id=seed.id, data=data)


def _raise_finding(engagement: Engagement, actor: ActorRef, induction: Induction, gap: Gap) -> None:
    message = new_text(engagement, gap.message)
    finding = Finding(engagement=engagement, seed=induction.seed, part=gap.part, kind=gap.kind, message=message)
    append_event(
        engagement=engagement,
        actor=actor,
        kind=events.FOUND,
        subject_id=finding.id,
        data={"seed": induction.seed_id, "part": gap.part, "kind": gap.kind},
        texts={"message": message},
    )
    finding.save()
