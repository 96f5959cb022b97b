"""Moves versions between states and keeps the tally, for actions and decisions that hold the project's lock."""

from collections.abc import Sequence

from django.conf import settings

from loomworks.jobs.actions import enqueue_upkeep
from loomworks.record.models import Event, Text
from rooms.memory.models import Assertion, AssertionVersion, State, Tally, VersionStatus

TALLY_COLUMN: dict[str, str] = {
    State.HELD: "held",
    State.COMMITTED: "saved",
    State.DISCARDED: "dismissed",
    State.RETRACTED: "corrections",
    State.SUPERSEDED: "corrections",
}
ROWS_PER_UPDATE = 200


def move(
    tally: Tally, moves: Sequence[tuple[AssertionVersion, Event]], to: State, *, rationale: Text | None = None
) -> None:
    """Each version moves at its event; the events are of one act. The caller saves the tally."""
    if not moves:
        return
    stage = "committed" if to == State.COMMITTED else "ended"
    if to == State.COMMITTED:
        share(tally, [version for version, _ in moves])
        for version, _ in moves:
            adopt_heading(version)
    act = moves[0][1]
    shared = {"state": to, f"{stage}_at": act.at, f"{stage}_by": act.responsible, "rationale": rationale}
    for version, event in moves:
        if State.COMMITTED in (to, version.state):
            tally.position = max(tally.position, event.position)
        if not version.is_private:
            count(tally, version.state, -1)
            count(tally, to, +1)
        for column, value in {**shared, f"{stage}_position": event.position}.items():
            setattr(version.status, column, value)
    statuses = [version.status for version, _ in moves]
    VersionStatus.objects.bulk_update(statuses, [f"{stage}_position"], batch_size=ROWS_PER_UPDATE)
    VersionStatus.objects.filter(id__in=[status.id for status in statuses]).update(**shared)


def share(tally: Tally, held: Sequence[AssertionVersion]) -> None:
    """The private ones among these become the team's. Their earlier versions do not."""
    private = [version for version in held if version.is_private]
    Assertion.objects.filter(id__in=[version.assertion_id for version in private]).update(private_to=None)
    VersionStatus.objects.filter(version__in=private).update(private_to=None)
    for version in private:
        version.status.private_to = version.assertion.private_to = None
    tally.held += len(private)


def adopt_heading(version: AssertionVersion) -> None:
    """The version's heading becomes its note's. The other versions keep the one that they were held under."""
    note, heading = version.assertion, version.heading
    if heading != note.heading:
        VersionStatus.objects.filter(assertion=note, heading__isnull=True).update(heading=note.heading)
        note.heading = heading
        note.save(update_fields=["heading"])


def count(tally: Tally, state: str, change: int) -> None:
    if column := TALLY_COLUMN.get(state):
        setattr(tally, column, getattr(tally, column) + change)


def follow_holding(cause: Event) -> None:
    for kind in settings.JOBS_AFTER_HOLDING:
        enqueue_upkeep(kind=kind, cause=cause)


def follow_saving(cause: Event) -> None:
    for kind in settings.JOBS_AFTER_SAVING:
        enqueue_upkeep(kind=kind, cause=cause)


def about(version: AssertionVersion) -> dict[str, object]:
    """How a decision's event names the version."""
    return {"number": version.display_number, "version": version.number, "version_id": version.id}
