"""Decides what a draft may use. Whatever is left out here reaches neither its blocks nor its prompt."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.vetting import without_echoes, without_notes
from rooms.manifestation.selectors import is_current
from rooms.manifestation.selectors.material import arrangement_of
from rooms.memory.models import State, VersionStatus
from rooms.shaping.composing.builtin import STATUS_REPORT
from rooms.shaping.composing.feedback import read_feedback
from rooms.shaping.composing.parts import Material, Period
from rooms.shaping.composing.selecting import Selection
from rooms.shaping.composing.veil import Veil
from rooms.shaping.models import Shape, Shaping
from rooms.shaping.selectors import INTERNAL
from rooms.shaping.selectors.internal import veil_of
from rooms.shaping.selectors.removals import omissions_of, with_successors

LENGTHS = {Shaping.Length.SHORT.value: 0.6, Shaping.Length.USUAL.value: 1.0, Shaping.Length.LONG.value: 1.8}
FEEDBACK_REMEMBERED = 20


@dataclass
class Gathered:
    material: Material
    usable: list[Note]  # What a person's carried edit may rest on, selected or not.
    feedback: list[str]
    internal: int
    withdrawn: int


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
    material = Material(
        veil.drawn_over(without_echoes(chosen, [note for note in notes if note not in selected])),
        length=LENGTHS[shape.shaping.length] * wishes.length,
        period=_period(shape, notes) if shape.shape_type.key == STATUS_REPORT else None,
        sections=shape.shape_type.sections,
    )
    return Gathered(material, usable, feedback, len(internal & selected), len(withdrawn & selected))


def _selected(groups: list[Group], selections: list[Selection]) -> list[Group]:
    for selection in selections:
        groups = selection.apply(groups)
    return groups


def _feedback_so_far(shape: Shape) -> list[str]:
    """Oldest first: a second revision must not undo the first."""
    found: list[str] = []
    step: Shape | None = shape
    for _ in range(FEEDBACK_REMEMBERED):
        if step is None or not step.is_revision:
            break
        if step.feedback and not step.feedback.is_erased:
            found.insert(0, step.feedback.body)
        step = step.follows
    return found


def _period(shape: Shape, notes: list[Note]) -> Period:
    start = shape.since_position
    statuses = VersionStatus.objects.filter(engagement_id=shape.engagement_id)
    arrived = set(statuses.filter(committed_position__gt=start).values_list("version_id", flat=True))
    ended = statuses.filter(committed_position__lte=start, ended_position__gt=start)
    stood = set(ended.values_list("assertion_id", flat=True))
    changed = [note for note in notes if note.version_id in arrived]
    withdrawn = statuses.filter(state=State.RETRACTED, assertion_id__in=ended.values("assertion_id"))
    if shape.outside_reader:
        withdrawn = withdrawn.exclude(INTERNAL)

    def is_history(note: Note) -> bool:
        """It was saved in the period, but says itself that it happened before."""
        return bool(shape.since_chosen and shape.since and note.stamp and note.stamp.day < shape.since)

    # A report on an older snapshot knows nothing of the days since.
    until = shape.created_at if is_current(shape.manifestation) else shape.manifestation.created_at
    return Period(
        since=shape.since,
        until=until.astimezone(ZoneInfo(shape.requested_by.time_zone)).date(),
        new={note.id for note in changed if note.id not in stood and not is_history(note)},
        revised={note.id for note in changed if note.id in stood},
        withdrawn=list(withdrawn.order_by("display_number").values_list("display_number", flat=True)),
    )
