"""Checks a long text a few sentences at a time, and clears away checks that have expired."""

import time

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from loomworks.errors import Invalid
from loomworks.inference.comparison import model_is_coming
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import JobRun
from rooms.memory.checks.actions import queue_job
from rooms.memory.checks.findings import find_standing
from rooms.memory.checks.models import TextCheck
from rooms.memory.checks.selectors import JOB_KIND, named_notes
from rooms.memory.checks.sentences import sentences_to_check
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import read_file

SENTENCES_PER_STEP = 10
SECONDS_PER_TURN = 10
State = TextCheck.State


def check_long_text(run: JobRun) -> None:
    row = TextCheck.objects.filter(id=str(run.job.subject_id), state=State.CHECKING)
    if (check := row.first()) is None:
        return
    if check.file is not None:
        _read(check)
        with run.storing():
            columns = {name: getattr(check, name) for name in ("sentences", "remarks", "state", "error")}
            row.update(file=None, **columns)
    notes, deadline = named_notes(run.engagement, check.note_ids), time.monotonic() + SECONDS_PER_TURN
    while due := check.sentences[len(check.findings) :][:SENTENCES_PER_STEP]:
        check.findings += find_standing(engagement=run.engagement, person=check.person, sentences=due, notes=notes)
        with run.storing():
            if not row.update(findings=check.findings):  # Its asker deleted it, or an erasure did.
                return
        if time.monotonic() > deadline:  # To the back of the queue, so that one long text holds up nobody else.
            with run.finishing():
                queue_job(check)
            return
    with run.finishing():
        row.update(state=State.DONE)


def tend_checks() -> None:
    """Deletes the expired, starts those that waited for the model, and tells of those whose job failed."""
    checks = TextCheck.objects.defer("file")
    if (expired := checks.filter(expires_at__lte=timezone.now())).exists():
        expired.delete()
    if (waiting := checks.filter(state=State.WAITING)).exists() and not model_is_coming():
        for check in waiting:
            with transaction.atomic():
                if waiting.filter(id=check.id).update(state=State.CHECKING):
                    queue_job(check)
    jobs = Job.objects.filter(subject_id=OuterRef("id"), kind=JOB_KIND, state__in=ACTIVE_STATES)
    if (stopped := checks.filter(~Exists(jobs), state=State.CHECKING)).exists():
        stopped.update(state=State.FAILED, file=None, error="The check stopped. The server's log has the cause.")


def _read(check: TextCheck) -> None:
    try:
        reading = read_file(name=check.name, data=bytes(check.file or b""))
        check.sentences = sentences_to_check([passage.text for passage in reading.passages])
        check.remarks = reading.warnings
    except (UnreadableFile, Invalid) as error:
        check.state, check.error = State.FAILED, str(error)
