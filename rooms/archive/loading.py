"""Reads an archive into the tables. Anybody may bring one, so nothing in it is trusted."""

import json
import re
from collections.abc import Iterator
from typing import Any
from uuid import UUID
from zipfile import ZipFile

from django.conf import settings
from django.db import models

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Forbidden, Invalid, TooLarge
from loomworks.jobs.models import Job
from loomworks.record.visibility import unrestricted
from loomworks.teams.creation import next_address_number
from loomworks.text import clean_line
from rooms.archive import tables
from rooms.archive.exporting import FORMAT_NAME, FORMAT_VERSION, PROJECT_COLUMNS

UNPACKED_LIMIT = 20 * 2**30
MANIFEST_LIMIT = 16 * 2**20
ANY_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
FILE_IN_PROJECT = re.compile(r"(?:/\w[\w.-]*)+", re.ASCII)
LOCAL_PATH = re.compile(r"(/\w[\w/?=&#.-]*)?", re.ASCII)
IDS_PER_QUERY = 500


def read_manifest(bundle: ZipFile) -> dict[str, Any]:
    if tables.MANIFEST not in bundle.namelist() or bundle.getinfo(tables.MANIFEST).file_size > MANIFEST_LIMIT:
        raise Invalid("This zip file is not a Loomworks project archive: it has no manifest.")
    manifest = json.loads(bundle.read(tables.MANIFEST))
    if manifest["format"] != FORMAT_NAME:
        raise Invalid("This is not a project archive. A backup is loaded with the `restore` command.")
    known = {model._meta.label_lower for model in tables.project_tables(exported=True)}
    if manifest["version"] > FORMAT_VERSION or set(manifest["tables"]) - known:
        raise Invalid("This archive was made by a newer release of Loomworks. Upgrade first.")
    if sum(member.file_size for member in bundle.infolist()) > UNPACKED_LIMIT:
        raise TooLarge(f"This archive unpacks to more than {UNPACKED_LIMIT // 2**30} GB.")
    return manifest


def load_project(manifest: dict[str, Any]) -> Engagement:
    engagement = tables.instance(Engagement, {column: manifest["project"][column] for column in PROJECT_COLUMNS})
    engagement.number = next_address_number()  # First, because it also makes two imports of one archive take turns.
    if Engagement.objects.filter(id=engagement.id).exists():
        raise Conflict("This project is already in this installation.", code="already_here")
    engagement.name = clean_line(engagement.name, name="The project's name")
    engagement.save(force_insert=True)
    return engagement


def load_people(manifest: dict[str, Any], *, may_name: set[UUID] | None) -> set[UUID]:
    """Everybody becomes an inactive placeholder. Only the very same id can be an account that is already here."""
    names = {UUID(id): name for id, name in manifest["people"].items()}
    present = list(Person.objects.filter(id__in=names))
    if may_name is not None and any(not each.is_placeholder and each.id not in may_name for each in present):
        raise Forbidden(
            "This archive credits other accounts of this installation. Staff can load it with `import_project`."
        )
    for id in set(names) - {person.id for person in present}:
        name = clean_line(names[id], name="A person's name", limit=150)
        person = Person(id=id, username=f"imported-{id.hex}", display_name=name, is_active=False, is_placeholder=True)
        person.set_unusable_password()
        person.save(force_insert=True)
    return set(names)


@unrestricted()
def load_tables(bundle: ZipFile, manifest: dict[str, Any], engagement: Engagement, people: set[UUID]) -> None:
    models_here = [
        each for each in tables.project_tables(exported=True) if each._meta.label_lower in manifest["tables"]
    ]
    mentioned: set[UUID] = set()
    for model in models_here:
        loaded = tables.insert(model, _instances(bundle, model, engagement, mentioned))
        if loaded != manifest["tables"][model._meta.label_lower]:
            raise Invalid(f"{tables.table_path(model)} does not have the number of rows that the manifest gives.")
    for model in models_here:
        _refuse_outside_links(model, engagement, people)
        mentioned.difference_update(model.objects.filter(engagement=engagement).values_list("id", flat=True).iterator())
    _refuse_outside_mentions(sorted(mentioned))


def project_files(bundle: ZipFile, engagement: Engagement) -> set[str]:
    found = (model.objects.filter(engagement=engagement) for model in tables.project_tables(exported=True))
    names = {name for rows in found for name in tables.file_names(rows)}
    for name in names:
        if not (name.startswith(f"{engagement.id}/") and FILE_IN_PROJECT.fullmatch(name, len(str(engagement.id)))):
            raise Invalid("This archive names a file outside its project.")
    if missing := sorted(names - set(tables.packed_files(bundle))):
        raise Invalid(f"This archive lacks the file {missing[0]}.")
    return names


def _instances(bundle: ZipFile, model: Any, engagement: Engagement, mentioned: set[UUID]) -> Iterator[Any]:
    loose = [field.attname for field in tables.columns(model, models.JSONField)] + ["subject_id"] * (model is Job)
    for row in tables.read_table(bundle, model):
        made = tables.instance(model, row)
        if made.engagement_id != engagement.id:
            raise Invalid(f"{tables.table_path(model)} has a row of another project.")
        if model is Job and not (made.kind in settings.JOB_HANDLERS and LOCAL_PATH.fullmatch(made.url)):
            raise Invalid("This archive has a job that Loomworks could not have made.")
        mentioned.update(map(UUID, ANY_UUID.findall(json.dumps([row.get(column) for column in loose]))))
        yield made


def _refuse_outside_links(model: Any, engagement: Engagement, people: set[UUID]) -> None:
    for link in tables.columns(model, models.ForeignKey):
        target = link.related_model
        allowed: Any = people if target is Person else [engagement.id] if target is Engagement else []
        if getattr(target, "exported", False):
            allowed = target.objects.filter(engagement=engagement).values("id")
        linked = model.objects.filter(engagement=engagement, **{f"{link.attname}__isnull": False})
        if linked.exclude(**{f"{link.attname}__in": allowed}).exists():
            raise Invalid(f"{tables.table_path(model)} has a {link.name} that is not in the archive.")


def _refuse_outside_mentions(ids: list[UUID]) -> None:
    """An id inside JSON has no foreign key, and could otherwise pull another project's note into this one."""
    for model in tables.project_tables(exported=True):
        for start in range(0, len(ids), IDS_PER_QUERY):
            if model.objects.filter(id__in=ids[start : start + IDS_PER_QUERY]).exists():
                raise Invalid("This archive refers to something in another project.")
