"""Producing an artifact's files, and the review that may follow."""

from loomworks.errors import Conflict
from loomworks.jobs.actions import enqueue
from loomworks.jobs.run import JobFailed, JobRun, LeaseLost
from loomworks.record.log import append_event
from loomworks.record.meanwhile import ErasedMeanwhile
from loomworks.record.models import Event
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.rendering import events, storage
from rooms.rendering.documents import document_of
from rooms.rendering.materializers.document import MaterializerError
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Composition, Render, RenderFile
from rooms.rendering.reviewing import review
from rooms.rendering.selectors import artifact_url
from rooms.rendering.specialists import SPECIALISTS
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape, internal_numbers, outdated_citations, refuse_internal


def produce_render(run: JobRun) -> None:
    """Files are written first. Their rows, the event and the job's end then commit together, or not at all."""
    render = Render.objects.get(id=str(run.job.subject_id))
    if render.state != Render.State.PRODUCING:
        return
    actor = run.actor
    files: list[RenderFile] = []
    try:
        _write_files(run, render, files)
        with run.finishing():
            _refuse_internal(get_shape(engagement=run.engagement, shape_id=render.shape_id))
            RenderFile.objects.bulk_create(files)
            data = {"files": {each.format: each.sha256 for each in files}}
            data |= {column: getattr(render, column) for column in Render.MARK_COLUMNS}
            event = append_event(
                engagement=run.engagement, actor=actor, kind=events.PRODUCED, subject_id=render.id, data=data
            )
            render.state, render.produced_at = Render.State.PRODUCED, event.at
            render.save(update_fields=["state", "produced_at", "missing_characters", *Render.MARK_COLUMNS])
            if render.reviewed:
                _queue_review(render, event)
            else:
                _tell(run, render, Notification.Kind.READY, "is ready")
    except (JobFailed, LeaseLost, ErasedMeanwhile):
        # After any other error the commit may yet have happened, so the files must stay.
        storage.discard(str(each.file) for each in files)
        raise
    storage.discard(storage.stored_names(render) - {str(each.file) for each in files})


def _write_files(run: JobRun, render: Render, files: list[RenderFile]) -> None:
    """Adds to `files` as it goes, so that a failure can remove them. What it learns is set on `render`, unsaved."""
    shape = get_shape(engagement=run.engagement, shape_id=render.shape_id)
    craft = SPECIALISTS[render.specialist]
    render.marks_position, render.missing_characters = run.started, ""
    try:
        document = craft.prepare(document_of(shape, public=craft.public))
        render.internal_notes, render.internal_left_out = document.internal_notes, document.internal_left_out
        for done, form in enumerate(render.formats):
            run.progress(done, len(render.formats))
            made = FORMATS[form].materialize(document)
            render.missing_characters += made.missing_characters
            files.append(storage.store(render, form, made.content))
    except MaterializerError as error:
        raise JobFailed(str(error)) from error
    except OSError as error:
        raise JobFailed(f"A file could not be read or stored: {error.strerror or type(error).__name__}.") from error


def _queue_review(render: Render, cause: Event) -> None:
    composition = Composition(engagement_id=render.engagement_id, render=render)
    composition.job = enqueue(
        kind="review_render",
        cause=cause,
        label=f"Reviewing {render.label}",
        subject_id=composition.id,
        url=artifact_url(render),
    )
    composition.save()


def review_render(run: JobRun) -> None:
    composition = Composition.objects.select_related("render__render_type").get(id=str(run.job.subject_id))
    render = composition.render
    if composition.state != Composition.State.REVIEWING:
        return
    actor = run.actor
    shape = get_shape(engagement=run.engagement, shape_id=render.shape_id)
    result = review(
        document=document_of(shape, public=SPECIALISTS[render.specialist].public),
        changed=list(outdated_citations(shape).values_list("display_number", flat=True)),
        internal=internal_numbers(shape),
        missing_characters=render.missing_characters,
        instructions=render.render_type.review_instructions if render.render_type else "",
        person=run.job.responsible,
    )
    with run.finishing():
        composition.findings, composition.model = [each._asdict() for each in result.findings], result.model
        composition.state = Composition.State.WAITING if result.findings else Composition.State.PASSED
        composition.save(update_fields=["findings", "model", "state"])
        data = {"render": render.id, "state": composition.state, "findings": len(result.findings)}
        append_event(engagement=run.engagement, actor=actor, kind=events.REVIEWED, subject_id=composition.id, data=data)
        if result.findings:
            _tell(run, render, Notification.Kind.ATTENTION, "has review findings that wait for you")
        else:
            _tell(run, render, Notification.Kind.READY, "passed its review and is ready")


def _refuse_internal(shape: Shape) -> None:
    """A note may have been marked while the job waited or ran."""
    try:
        refuse_internal(shape)
    except Conflict as refusal:
        raise JobFailed(str(refusal)) from refusal


def _tell(run: JobRun, render: Render, kind: Notification.Kind, news: str) -> None:
    message = f"Artifact {render.label} “{render.title}” {news}."
    notify(person=run.job.responsible, engagement=run.engagement, kind=kind, message=message, url=artifact_url(render))
