"""Loads notes and groups as the plain values that organising and composing work on."""

import hashlib
import json
from collections.abc import Iterator

from django.db.models import QuerySet

from rooms.manifestation.models import Manifestation, ManifestationGroup
from rooms.manifestation.organising.chapters import with_whole_chapters
from rooms.manifestation.organising.material import Group, Note
from rooms.memory.models import CORRECTIONS, AssertionVersion
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.vocabulary import DayBasis


def notes_from(versions: QuerySet[AssertionVersion]) -> Iterator[Note]:
    columns = ("id", "assertion_id", "status__display_number", "text__body", "layout", "normative_force")
    about = ("heading", "source_id", "source__name", "place", "locator", "internal", "source__internal")
    read = ("said_on", "precision", "day_basis", "subject", "boilerplate")
    rows = versions.values_list(
        *columns, *(f"assertion__{each}" for each in about), *(f"reading__{each}" for each in read)
    )
    for version_id, note_id, number, text, layout, force, *rest in rows.iterator(chunk_size=2000):
        heading, source_id, source_name, place, locator, internal, source_internal = rest[: len(about)]
        said_on, precision, basis, subject, boilerplate = rest[len(about) :]
        yield Note(
            id=note_id,
            version_id=version_id,
            number=number,
            text=text,
            heading=tuple(heading),
            source_id=source_id,
            source_name=source_name or "",
            place=place,
            locator=locator,
            layout=layout,
            force=force,
            internal=bool(internal or source_internal),
            day=Day(said_on, precision) if said_on and basis != DayBasis.TYPED else None,
            subject=subject or "",
            boilerplate=bool(boilerplate),
        )


def arrangement_of(manifestation: Manifestation, notes: list[Note] | None = None) -> list[Group]:
    """Its groups, filled with the pinned versions, or else with whichever of `notes` it placed."""
    placements = manifestation.placements.all()
    if notes is None:
        notes = list(notes_from(AssertionVersion.objects.filter(id__in=placements.values("version_id"))))
    by_id = {note.id: note for note in notes}
    groups = {
        row.id: Group(row.label, [], row.rationale, tuple(row.parents), row.key, row.named_by_person)
        for row in manifestation.groups.order_by("place")
    }
    for group_id, assertion_id in placements.order_by("place").values_list("group_id", "assertion_id"):
        if assertion_id in by_id:
            groups[group_id].notes.append(by_id[assertion_id])
    filled = [group for group in groups.values() if group.notes]
    return with_whole_chapters(filled) if manifestation.arranged else filled


def ended_notes(manifestation: Manifestation) -> list[Note]:
    """The versions that it pinned and that have since been corrected or withdrawn."""
    ended = manifestation.placements.filter(version__status__state__in=CORRECTIONS)
    return list(notes_from(AssertionVersion.objects.filter(id__in=ended.values("version_id"))))


def digest(rows: object) -> str:
    return hashlib.sha256(json.dumps(rows, default=str).encode()).hexdigest()


def placements_digest(manifestation: Manifestation) -> str:
    rows = manifestation.placements.order_by("group__place", "place")
    return digest(list(rows.values_list("group_id", "assertion_id", "version_id")))


def labels_digest(manifestation: Manifestation) -> str:
    rows = ManifestationGroup.objects.filter(manifestation=manifestation).order_by("place")
    return digest(list(rows.values_list("label", "parents", "rationale")))
