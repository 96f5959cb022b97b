"""What a job's handler is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, Channel
from loomworks.jobs.models import Job
from loomworks.record.meanwhile import lock_unless_erased
from loomworks.record.models import AgentIdentity, AgentSession
from loomworks.record.sessions import as_agent, open_session

AGENT_NAMES = {
    "induct_seed": "Brief reviewer",
    "derive_manifestation": "Organiser",
    "produce_shape": "Drafter",
    "add_built_in_types": "Drafter",
    "produce_render": "Typesetter",
    "review_render": "Reviewer",
    "read_upload": "File reader",
    "reread_uploads": "File reader",
    "settle_folder": "File reader",
    "read_notes": "Note reader",
    "embed_notes": "Indexer",
    "check_conflicts": "Conflict checker",
    "check_text": "Text checker",
    "check_drift": "Drift watcher",
    "finish_erasure": "Eraser",
    "purge_erased": "Eraser",
}


class JobFailed(Exception):
    """Its message is the reason that the person reads."""


class LeaseLost(Exception):
    """Another worker has the job now, so this one must store nothing."""


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


class JobRun:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.engagement = job.engagement
        self.started = job.engagement.position

    @cached_property
    def actor(self) -> ActorRef:
        """The job's agent, in a session opened on first use."""
        with self.storing():
            session = open_session(
                agent=self.job.agent or self._usual_agent(),
                responsible=self.job.responsible,
                authorised_by=self.job.authorised_by,
                basis=AgentSession.Basis.JOB,
                basis_id=self.job.id,
            )
        return as_agent(session, Channel.WORKER)

    def leased(self) -> QuerySet[Job]:
        return Job.objects.filter(id=self.job.id, lease=self.job.lease, state=Job.State.RUNNING)

    def progress(self, done: int, total: int) -> None:
        if not self.leased().update(progress_done=done, progress_total=total, lease_expires_at=lease_end()):
            raise LeaseLost

    @contextmanager
    def storing(self) -> Iterator[None]:
        """A transaction for part of the result, under the project's lock, only while the lease is ours.

        If anything was erased since the handler began, nothing is stored, and the runner starts the handler again.
        """
        with transaction.atomic():
            lock_unless_erased(self.engagement, since=self.started)
            if not self.leased().update(lease_expires_at=lease_end()):
                raise LeaseLost
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """`storing`, for the last write: the result and "done" are committed together."""
        with self.storing():
            yield
            self.leased().update(state=Job.State.DONE, finished_at=timezone.now(), lease=None)

    def _usual_agent(self) -> AgentIdentity:
        name = AGENT_NAMES[self.job.kind]
        known = AgentIdentity.objects.filter(engagement=self.engagement, role=self.job.kind, name=name).first()
        return known or AgentIdentity.objects.create(engagement=self.engagement, role=self.job.kind, name=name)
