"""Decides what a draft may use. Whatever is left out here reaches neither its blocks nor its prompt."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from uuid import UUID
from zoneinfo import ZoneInfo

from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.vetting import without_echoes, without_notes
from rooms.manifestation.selectors import is_current
from rooms.manifestation.selectors.material import arrangement_of
from rooms.memory.models import State, VersionStatus
from rooms.memory.readings.waiting import await_readings
from rooms.shaping.composing.builtin import HANDBOOK, STATUS_REPORT
from rooms.shaping.composing.feedback import read_feedback
from rooms.shaping.composing.parts import Material, Period, Piece
from rooms.shaping.composing.selecting import Selection
from rooms.shaping.composing.veil import Veil
from rooms.shaping.jobs.news import news_for
from rooms.shaping.jobs.stored_readings import readings_of
from rooms.shaping.jobs.subject import focus_on
from rooms.shaping.models import Omission, Shape, Shaping
from rooms.shaping.selectors.internal import veil_of
from rooms.shaping.selectors.removals import omissions_of, with_successors

LENGTHS = {Shaping.Length.SHORT.value: 0.6, Shaping.Length.USUAL.value: 1.0, Shaping.Length.LONG.value: 1.8}
FEEDBACK_REMEMBERED = 20
MOST_OFFERED = 200


@dataclass
class Gathered:
    material: Material
    usable: list[Note]  # What a person's carried edit may rest on, selected or not.
    feedback: list[str]
    internal: int
    withdrawn: int
    all_read: bool = True


def gather(shape: Shape) -> Gathered:
    groups = arrangement_of(shape.manifestation)
    notes = [note for group in groups for note in group.notes]
    retracted = VersionStatus.objects.filter(engagement_id=shape.engagement_id, state=State.RETRACTED)
    gone = set(retracted.filter(ended_position__gt=shape.manifestation.position).values_list("assertion_id", flat=True))
    withdrawn = {note for note in notes if note.id in gone}
    veil = veil_of(shape, groups) if shape.outside_reader else Veil()
    internal = veil.notes - withdrawn
    barred = withdrawn | internal
    usable = [note for note in notes if note not in barred]

    feedback = _feedback_so_far(shape)
    wishes = read_feedback("\n".join(feedback))
    wishes.selection.without = with_successors(shape, omissions_of(shape))
    selections = [Selection.of(shape.shape_type.selection), Selection.of(shape.shaping.selection), wishes.selection]
    chosen = _selected(without_notes(groups, barred), selections)
    selected = {note for group in _selected(groups, selections) for note in group.notes}
    shown = veil.drawn_over(without_echoes(chosen, [note for note in notes if note not in selected]))
    material = Material(
        shown,
        length=LENGTHS[shape.shaping.length] * wishes.length,
        sections=shape.shape_type.sections,
        today=_speaks_on(shape),
        about=shape.about,
        period=Period(shape.since if shape.since_chosen else None, shape.until),
    )
    gathered = Gathered(material, usable, feedback, len(internal & selected), len(withdrawn & selected))
    if shape.shape_type.built_in_key != HANDBOOK or material.about or material.period:
        gathered.all_read = await_readings(shape.engagement)
        material.readings = readings_of(shape, material.notes, veil)
        _narrow(shape, gathered)
    if shape.shape_type.built_in_key == STATUS_REPORT:
        material.news = news_for(shape, material)
    return gathered


def _speaks_on(shape: Shape) -> date:
    """A draft of an older snapshot knows nothing of the days since."""
    moment = shape.created_at if is_current(shape.manifestation) else shape.manifestation.created_at
    return min(moment.astimezone(ZoneInfo(shape.requested_by.time_zone)).date(), shape.until or date.max)


def _narrow(shape: Shape, gathered: Gathered) -> None:
    """To its subject, and then to its period."""
    material = gathered.material
    if material.about:
        material.focus = focus_on(shape, material)
        material.groups = _only(material.groups, material.focus.keys())
    if material.period:
        notes = material.notes
        within = {note.id for note in notes if material.period.holds(material.reading(note).day)}
        material.beyond = [note for note in notes if note.id not in within]
        material.groups = _only(material.groups, within)


def _only(groups: list[Group], ids: Collection[UUID]) -> list[Group]:
    narrowed = (replace(group, notes=[note for note in group.notes if note.id in ids]) for group in groups)
    return [group for group in narrowed if group.notes]


def passed_over(material: Material, pieces: list[Piece]) -> dict[str, list[int]]:
    """What the review offers to add."""
    cited = {version for piece in pieces for version in piece.version_ids}
    others = [note for note in material.beyond if not material.reading(note).boilerplate]
    found = {
        Omission.LENGTH: material.passed_over,
        Omission.UNDATED: [note for note in others if not material.reading(note).day],
        Omission.PERIOD: [note for note in others if material.about and material.reading(note).day],
    }
    numbers = {
        why.value: list(dict.fromkeys(note.number for note in notes if note.version_id not in cited))[:MOST_OFFERED]
        for why, notes in found.items()
    }
    return {why: own for why, own in numbers.items() if own}


def _selected(groups: list[Group], selections: list[Selection]) -> list[Group]:
    for selection in selections:
        groups = selection.apply(groups)
    return groups


def _feedback_so_far(shape: Shape) -> list[str]:
    """Oldest first: a second revision must not undo the first."""
    found: list[str] = []
    step: Shape | None = shape
    for _ in range(FEEDBACK_REMEMBERED):
        if step is None:
            break
        if step.feedback and not step.feedback.is_erased:
            found.insert(0, step.feedback.body)
        step = step.follows
    return found
