"""What a person says of whole notes: their day, and whether they are boilerplate."""

from collections.abc import Sequence
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.record import log
from loomworks.record.access import Right, deciding
from rooms.memory.models import Assertion, AssertionVersion, State
from rooms.memory.readings import events
from rooms.memory.readings.actions import apply_corrections, batches
from rooms.memory.readings.models import BoilerplateCorrection, DayCorrection
from rooms.memory.readings.reader.notes import Day
from rooms.memory.selectors import NO_SUCH_NOTE, get_assertion, get_source

YEARS = range(1000, 3000)


def parse_day(text: str | None) -> Day | None:
    if not text:
        return None
    try:
        day = Day.parse(text.strip())
    except ValueError:
        day = None
    if day is None or day.first.year not in YEARS:
        raise Invalid("Give the day as 2024-03-05, or the month as 2024-03.", code="bad_day")
    return day


def set_note_day(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, said_on: str | None) -> None:
    """With no day, the reader's stands again. Whoever added a note may date it while it is only held."""
    day = parse_day(said_on)
    versions = AssertionVersion.objects.filter(engagement=engagement, assertion=assertion_id)
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        note = get_assertion(engagement=engagement, assertion_id=assertion_id)
        is_own = not versions.exclude(author_person=actor.responsible, status__state=State.HELD).exists()
        with deciding(engagement=engagement, actor=actor, right=Right.ADD if is_own else Right.DECIDE):
            _date_notes(engagement, actor, note, [note.id], day, depth=None)


def set_section_day(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, said_on: str | None, depth: int | None = None
) -> None:
    """For every note under this one's heading, or under the first `depth` of its headings."""
    day = parse_day(said_on)
    with deciding(engagement=engagement, actor=actor):
        note = get_assertion(engagement=engagement, assertion_id=assertion_id)
        depth = len(note.heading) if depth is None else depth
        if note.source_id is None or not 0 < depth <= len(note.heading):
            raise Invalid(f"Note {note} is in no such section. Set the day of the note, or of its file.")
        of_the_file = Assertion.objects.filter(source=note.source_id).values_list("id", "heading")
        ids = [id for id, heading in of_the_file if heading[:depth] == note.heading[:depth]]
        _date_notes(engagement, actor, note, ids, day, depth=depth)


def set_source_day(*, engagement: Engagement, actor: ActorRef, source_id: UUID, said_on: str | None) -> None:
    """For every note of a file but those that a person has dated more closely."""
    day = parse_day(said_on)
    with deciding(engagement=engagement, actor=actor):
        source = get_source(engagement=engagement, source_id=source_id)
        row = DayCorrection.objects.filter(id=source.id).first()
        row = row or DayCorrection(id=source.id, engagement=engagement, source=source)
        if row.day != day:
            row.put_day(day)
            row.save()
            data = {"said_on": row.said_on, "precision": row.precision}
            log.append_event(engagement=engagement, actor=actor, kind=events.SOURCE_DATED, subject_id=row.id, data=data)
            apply_corrections(engagement, AssertionVersion.objects.filter(assertion__source=source))


def set_boilerplate(
    *, engagement: Engagement, actor: ActorRef, assertion_ids: Sequence[UUID], is_boilerplate: bool
) -> None:
    with deciding(engagement=engagement, actor=actor):
        for ids in batches(dict.fromkeys(assertion_ids)):
            notes = list(Assertion.objects.filter(engagement=engagement, id__in=ids))
            if len(notes) < len(ids):
                raise NotFound(NO_SUCH_NOTE)
            rows = BoilerplateCorrection.objects.filter(id__in=ids)
            already = set(rows.filter(is_boilerplate=is_boilerplate).values_list("id", flat=True))
            notes = [refuse_private(note) for note in notes if note.id not in already]
            rows.exclude(id__in=already).delete()
            BoilerplateCorrection.objects.bulk_create(
                BoilerplateCorrection(id=note.id, engagement=engagement, assertion=note, is_boilerplate=is_boilerplate)
                for note in notes
            )
            said = [
                log.Entry(events.BOILERPLATE_SET, note.id, {"number": note.display_number, "is": is_boilerplate})
                for note in notes
            ]
            log.append_events(engagement=engagement, actor=actor, entries=said)
            apply_corrections(engagement, AssertionVersion.objects.filter(assertion__in=notes))


def refuse_private(note: Assertion) -> Assertion:
    """A correction is in the team's record, and would tell what the note says."""
    if note.private_to_id:
        raise Conflict(
            f"Only you can see note {note} so far. Confirm it, or send it for review, first.", code="private"
        )
    return note


def _date_notes(
    engagement: Engagement, actor: ActorRef, note: Assertion, ids: list[UUID], day: Day | None, *, depth: int | None
) -> None:
    for batch in batches(ids):
        old = DayCorrection.objects.in_bulk(batch)
        if depth is not None:  # A day given for one note, or for a section inside this one, stays.
            closer = {id for id, row in old.items() if row.day and (row.depth is None or row.depth > depth)}
            batch = [id for id in batch if id not in closer or id == note.id]
        if not (due := [id for id in batch if (old[id].day if id in old else None) != day]):
            continue
        shared = {"engagement": engagement, "source_id": note.source_id, "depth": depth}
        rows = [DayCorrection(id=id, assertion_id=id, **shared) for id in due]
        for row in rows:
            row.put_day(day)
        DayCorrection.objects.filter(id__in=due).delete()
        DayCorrection.objects.bulk_create(rows)
        data = {"number": note.display_number, "notes": due, "depth": depth, "source": note.source_id}
        data |= {"said_on": rows[0].said_on, "precision": rows[0].precision}
        log.append_event(engagement=engagement, actor=actor, kind=events.DATED, subject_id=note.id, data=data)
    for batch in batches(ids):
        apply_corrections(engagement, AssertionVersion.objects.filter(assertion__in=batch))
