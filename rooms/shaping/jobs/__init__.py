"""Produces a draft."""

from functools import partial
from uuid import UUID

from loomworks.inference.gateway.calls import has_model, is_trusted
from loomworks.jobs.run import JobRun
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from loomworks.text import counted
from rooms.considerations.jobs import check_draft
from rooms.manifestation.jobs import ROWS_IN_A_WRITE, await_manifestation
from rooms.manifestation.models import Method
from rooms.manifestation.organising.material import Note
from rooms.shaping import events
from rooms.shaping.actions import draft_url
from rooms.shaping.actions.sealing import seal
from rooms.shaping.composing.builtin import composer_for
from rooms.shaping.composing.feedback import HELP, read_feedback
from rooms.shaping.composing.parts import Section, assemble
from rooms.shaping.composing.presenting import as_paragraphs
from rooms.shaping.composing.prose import write_prose
from rooms.shaping.jobs.edits import Edited, with_peoples_work
from rooms.shaping.jobs.material import Gathered, gather, passed_over
from rooms.shaping.jobs.writer import which_pass, write
from rooms.shaping.models import Block, Citation, Shape
from rooms.shaping.selectors import all_shapes
from rooms.shaping.selectors.content import PIECE_COLUMNS


def produce_shape(run: JobRun) -> None:
    producing = all_shapes().filter(job=run.job, state=Shape.State.PRODUCING)
    if (shape := producing.first()) is None:
        return
    actor = run.actor
    await_manifestation(shape.manifestation)
    shape.shaping_version, shape.outside_reader = shape.shaping.version, shape.shaping.for_outside_reader
    gathered = gather(shape)
    edited, notices = _compose(shape, gathered)
    pieces = edited.pieces
    shape.passed_over = passed_over(gathered.material, pieces)
    _store(shape, edited, {note.version_id: note for note in gathered.usable}, run)
    stated = [(piece.text, piece.version_ids) for piece in pieces if piece.origin != "system" and not piece.removed]
    check_draft(run, shape_id=shape.id, shape_url=draft_url(shape), label=f"draft {shape.address}", blocks=stated)
    with run.finishing():
        shape.state, shape.internal_left_out = Shape.State.PENDING, gathered.internal
        shape.notice = " ".join(filter(None, notices))
        data = {
            "method": shape.method,
            "outside_reader": shape.outside_reader,
            "shaping_version": shape.shaping_version,
        }
        seal(shape, actor, events.PRODUCED, data)
        notify(
            person=run.job.responsible,
            engagement=run.engagement,
            kind=Notification.Kind.READY,
            message=f"Draft {shape.address}, {shape.shaping.name}, is ready to review.",
            url=draft_url(shape),
        )


def _compose(shape: Shape, gathered: Gathered) -> tuple[Edited, list[str]]:
    sections = composer_for(shape.shape_type.built_in_key)(gathered.material)
    sections = sections or [Section("Contents", [], as_paragraphs, holds="what this document selects")]
    notices = []
    if gathered.withdrawn:
        notices.append(f"Left out {counted(gathered.withdrawn, 'note')} withdrawn since the snapshot.")
    if not gathered.all_read:
        notices.append("Some notes have not been read yet, so days, decisions or actions may be missing.")
    if has_model():
        for section in sections:
            section.complete |= not is_trusted()  # What to leave out is a judgment.
        outcome = write_prose(sections, partial(write, shape, gathered.feedback), partial(which_pass, shape))
        shape.method = Method.MODEL if outcome.kept else Method.KEYLESS
        notices.append(outcome.notice)
    if shape.feedback:
        wishes = read_feedback(shape.feedback.body)
        if wishes.title:
            shape.title, shape.titled_by = wishes.title, shape.requested_by
        if shape.method == Method.KEYLESS:
            applied = f"Taken from the feedback: {', '.join(wishes.understood)}." if wishes.understood else ""
            notices.append(f"{applied or 'The feedback changed nothing.'} Without a model, only {HELP} are understood.")
    edited = with_peoples_work(shape, assemble(sections), gathered.usable)
    return edited, notices + edited.notices


def _store(shape: Shape, edited: Edited, notes: dict[UUID, Note], run: JobRun) -> None:
    """In short transactions, so that other writers are not held up. Nobody reads them until the draft is sealed."""
    owner = {"engagement_id": shape.engagement_id, "shape_id": shape.id}
    pieces = edited.pieces
    for start in range(0, len(pieces), ROWS_IN_A_WRITE):
        blocks, citations = [], []
        for place, piece in enumerate(pieces[start : start + ROWS_IN_A_WRITE], start):
            columns = {column: getattr(piece, column) for column in PIECE_COLUMNS}
            block = Block(**owner, **columns, place=place, columns=list(piece.columns), cells=list(piece.cells))
            block.composed = edited.composed.get(piece.key, [])
            blocks.append(block)
            citations += [
                Citation(
                    **owner, block=block, assertion_id=note.id, version_id=note.version_id, display_number=note.number
                )
                for note in map(notes.__getitem__, dict.fromkeys(piece.version_ids))
            ]
        with run.storing():
            if start == 0:
                shape.citations.all().delete()
                shape.blocks.all().delete()
            Block.objects.bulk_create(blocks)
            Citation.objects.bulk_create(citations)
        run.progress(start + len(blocks), len(pieces))
