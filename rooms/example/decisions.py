"""Makes the example project by the same writes as any other, each in the name of the person who asked for it."""

import time

from django.db import transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, require_person
from loomworks.engagements.models import Engagement
from loomworks.inference.gateway.calls import has_model
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.runner import run_job
from loomworks.record.access import Right, projects_of
from loomworks.teams.briefs.decisions import start_project
from rooms.example import content
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.decisions import commit_notes, retract_note, revise_and_save
from rooms.memory.models import How
from rooms.memory.uploads.actions import paste_text
from rooms.memory.uploads.readers.formats import read_file
from rooms.rendering.confirmation import confirm_and_render
from rooms.shaping.actions import request_shape
from rooms.shaping.models import Shape

LONGEST_WAIT = 25
RATIONALE = "Confirmed by asking for the example project."


def make_example(*, actor: ActorRef) -> Engagement:
    """Gives the person's example if they have one. A draft that is slow to come is left for them to confirm."""
    mine = projects_of(require_person(actor), right=Right.DECIDE)
    if made_before := mine.filter(name=content.NAME).first():
        return made_before
    with transaction.atomic():
        engagement = start_project(name=content.NAME, actor=actor, parts=content.BRIEF)
        _fill_memory(engagement, actor)
        shape = request_shape(engagement=engagement, actor=actor, shape_type="handbook", derive=True)
    _await_draft(shape)
    if shape.is_pending:
        confirm_and_render(
            engagement=engagement, actor=actor, shape_id=shape.id, version=shape.version, rationale=RATIONALE
        )
    return engagement


def _fill_memory(engagement: Engagement, actor: ActorRef) -> None:
    """The earlier minutes are read here and saved. The latest is uploaded, and so waits in a review."""
    *earlier, latest = content.minutes(today=timezone.localdate(), you=actor.responsible.name)
    held = []
    for name, text in earlier:
        passages = read_file(name=name, data=text.encode()).passages
        new = [NewNote(each.text, each.normative_force, each.heading, each.locator, each.layout) for each in passages]
        held += add_notes(engagement=engagement, actor=actor, notes=new, how=How.IMPORTED, source=name)
    commit_notes(engagement=engagement, actor=actor, items=[(each.assertion_id, each.number) for each in held])
    notes = {each.content: each.assertion for each in held}
    (wrong, right), (withdrawn, reason) = content.CORRECTED, content.WITHDRAWN
    revise_and_save(
        engagement=engagement, actor=actor, assertion=notes[wrong], version=1, content=right, how=How.IMPORTED
    )
    retract_note(engagement=engagement, actor=actor, assertion_id=notes[withdrawn].id, version=1, rationale=reason)
    paste_text(engagement=engagement, actor=actor, text=latest.text, name=latest.name)


def _await_draft(shape: Shape) -> None:
    """With no model the job takes a moment, so it runs here unless a worker has claimed it already."""
    if shape.job_id and not has_model():
        run_job(shape.job_id)
    deadline, working = (
        time.monotonic() + LONGEST_WAIT,
        Job.objects.filter(subject_id=shape.id, state__in=ACTIVE_STATES),
    )
    while working.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    shape.refresh_from_db()
