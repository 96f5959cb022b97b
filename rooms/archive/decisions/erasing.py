"""The one way in which text leaves the record. It needs an Operator, a typed phrase and a reason."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, require_person
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.jobs.actions import enqueue, send
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import lease_end
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Right, access_engagement, deciding
from loomworks.record.erasure import Match, Sought
from loomworks.record.events import ERASED
from loomworks.record.log import append_event, new_text
from loomworks.record.models import ERASED_MARK, PendingErasure
from loomworks.record.phrases import Phrases
from loomworks.record.visibility import unrestricted, viewing_as
from loomworks.text import clean_text
from rooms.archive.erasure.preview import is_large
from rooms.archive.erasure.steps import AlreadyFinished, Steps, as_stored
from rooms.archive.erasure.survey import Choices, Target, phrase_for, survey
from rooms.archive.jobs import FINISH_ERASURE, purge


@dataclass(frozen=True)
class Erased:
    position: int
    at: datetime
    job_id: UUID | None  # Set while a job carries on.

    @property
    def finished(self) -> bool:
        return self.job_id is None


def erase(
    *,
    engagement: Engagement,
    actor: ActorRef,
    target: Target,
    confirmation: str,
    reason: str,
    choices: Choices | None = None,
) -> Erased:
    """Erase a note, a source with its file and notes, or the whole project. Call it outside any transaction."""
    access_engagement(actor=actor, engagement_id=engagement.id, right=Right.MANAGE)
    require_person(actor)
    phrase = phrase_for(target)
    if " ".join(confirmation.casefold().split()) != phrase.casefold():
        raise Invalid(f"To erase this, type “{phrase}” exactly. Nothing was erased.", code="not_confirmed")
    reason = clean_text(reason, name="The reason", limit=REASON_LIMIT)
    with viewing_as(actor):
        found = survey(engagement, target, choices or Choices())
    pending, job = _decide(found.sought, actor, target, _safe_to_keep(reason, found.sought))
    carries_on = is_large(found, target)
    ours = Job.objects.filter(id=job.id, lease=job.lease)

    def keep_the_lease(done: int, total: int) -> None:
        ours.update(lease_expires_at=lease_end())

    with unrestricted(), suppress(AlreadyFinished):
        steps = Steps(pending, actor, keep_the_lease)
        steps.erase_notes()
        if not carries_on:
            steps.erase_the_rest()
    with transaction.atomic():
        if carries_on:
            ours.update(state=Job.State.QUEUED, lease=None, sent_at=timezone.now())
            transaction.on_commit(lambda: send(job))
        else:
            ours.delete()
    purge(pending.decision)
    return Erased(pending.decision.position, pending.decision.at, job.id if carries_on else None)


def _safe_to_keep(reason: str, sought: Sought) -> str:
    reason = sought.redact(uuid4(), reason, only=[Match.CERTAIN])
    if Phrases(each for each in sought.sentences if " " in each).appear_in(reason):
        raise Invalid("The reason is kept, so it must not repeat what is being erased.")
    return sought.redact(uuid4(), reason)


def _decide(sought: Sought, actor: ActorRef, target: Target, reason: str) -> tuple[PendingErasure, Job]:
    """The request holds the job's lease, so a worker takes over only if it is handed on or this process dies."""
    engagement = sought.engagement
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        data = {"what": target._meta.model_name, "everything": sought.everything, "notes": len(sought.assertion_ids)}
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=ERASED,
            subject_id=target.id,
            data=data | {"in_steps": True, "texts": [], "files": []},
            texts={"reason": new_text(engagement, reason)},
        )
        if sought.everything:
            Engagement.objects.filter(id=engagement.id).update(name=ERASED_MARK, erased_at=event.at)
            unfinished = Job.objects.filter(engagement=engagement, state__in=ACTIVE_STATES)
            unfinished.update(state=Job.State.FAILED, lease=None, finished_at=event.at)
        pending = PendingErasure.objects.create(engagement=engagement, decision=event, sought=as_stored(sought))
        job = enqueue(kind=FINISH_ERASURE, cause=event, label="Finishing an erasure", subject_id=pending.id)
        job.state, job.lease, job.lease_expires_at = Job.State.RUNNING, uuid4(), lease_end()
        job.save()
    return pending, job
