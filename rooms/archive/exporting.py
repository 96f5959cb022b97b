"""A project as one archive. docs/archive.md describes the format."""

import json
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.models import Job
from loomworks.record.models import PendingErasure, Text
from loomworks.record.snapshot import consistent_read
from loomworks.record.visibility import unrestricted
from rooms.archive import tables
from rooms.archive.private_notes import without_private_words

FORMAT_NAME = "loomworks-project"
FORMAT_VERSION = 2
PROJECT_COLUMNS = ("id", "name", "state", "position", "head_hash", "created_at", "last_event_at")


def export_project(*, engagement: Engagement, to: IO[bytes]) -> None:
    if engagement.is_personal:
        raise Invalid("Your space never becomes a project, so it has no archive. Download its notes instead.")
    people: set[Any] = set()
    files: set[str] = set()
    with ZipFile(to, "w", ZIP_DEFLATED) as bundle:
        with consistent_read(), unrestricted():
            if PendingErasure.objects.filter(engagement=engagement).exists():
                raise Conflict("An erasure is still removing copies here. Try again when it has finished.")
            counts = {}
            for model in tables.project_tables(exported=True):
                found = model.objects.filter(engagement=engagement)
                found = found.exclude(label="") if model is Job else found
                rows = _portable(found, engagement, people)
                rows = without_private_words(engagement, rows) if model is Text else rows
                counts[model._meta.label_lower] = tables.write_table(bundle, model, rows)
                files |= tables.file_names(found)
            manifest = {
                "format": FORMAT_NAME,
                "version": FORMAT_VERSION,
                "exported_at": timezone.now(),
                "project": Engagement.objects.values(*PROJECT_COLUMNS).get(id=engagement.id),
                "people": {str(person.id): person.name for person in Person.objects.filter(id__in=people)},
                "tables": counts,
            }
        if missing := tables.write_files(bundle, files):
            raise Conflict(f"The file store has lost {missing[0]}, so the archive would not be whole.")
        bundle.writestr(tables.MANIFEST, json.dumps(manifest, indent=1, default=str))


def _portable(found: models.QuerySet[Any], engagement: Engagement, people: set[Any]) -> Iterator[tables.Row]:
    """The rows, without their links to what stays behind. Notes down the people whom they name."""
    links = tables.columns(found.model, models.ForeignKey)
    to_people = [link.attname for link in links if link.related_model is Person]
    left_behind = {
        link.attname: _targets_left_behind(found, link, engagement)
        for link in links
        if link.null and link.related_model is not Person
    }
    for row in tables.rows_of(found):
        people.update(row[column] for column in to_people if row[column])
        yield row | {column: None for column, targets in left_behind.items() if row[column] in targets}


def _targets_left_behind(found: models.QuerySet[Any], link: Any, engagement: Engagement) -> set[Any]:
    if link.related_model is Engagement:
        found = found.exclude(**{link.name: engagement})
    elif getattr(link.related_model, "exported", False):
        found = found.exclude(**{f"{link.name}__engagement": engagement})
    return set(found.values_list(link.attname, flat=True).distinct())
