"""Reads an archive into the tables. Anybody may bring one, so nothing in it is trusted."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from uuid import UUID
from zipfile import ZipFile

from django.conf import settings
from django.db import models

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid, TooLarge
from loomworks.jobs.models import Job
from loomworks.record.erasure import chunks
from loomworks.record.pacing import paced
from loomworks.text import clean_line
from rooms.archive import tables
from rooms.archive.exporting import FORMAT_NAME, FORMAT_VERSION, PROJECT_COLUMNS

UNPACKED_LIMIT = 20 * 2**30
MANIFEST_LIMIT = 16 * 2**20
ANY_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
FILE_IN_PROJECT = re.compile(r"(?:/\w[\w.-]*)+", re.ASCII)
LOCAL_PATH = re.compile(r"(/\w[\w/?=&#.-]*)?", re.ASCII)
Storing = Callable[[], AbstractContextManager[None]]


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


def read_project(manifest: dict[str, Any]) -> Engagement:
    engagement = tables.instance(Engagement, {column: manifest["project"][column] for column in PROJECT_COLUMNS})
    engagement.name = clean_line(engagement.name, name="The project's name")
    return engagement


def new_people(manifest: dict[str, Any], *, may_name: set[UUID] | None) -> list[Person]:
    """Unsaved, inactive placeholders. Only the very same id can be an account that is already here."""
    names = {UUID(id): name for id, name in manifest["people"].items()}
    present = [person for chunk in chunks(names) for person in Person.objects.filter(id__in=chunk)]
    if may_name is not None and any(not each.is_placeholder and each.id not in may_name for each in present):
        raise Forbidden(
            "This archive credits other accounts of this installation. Staff can load it with `import_project`."
        )
    people = []
    for id in set(names) - {person.id for person in present}:
        name = clean_line(names[id], name="A person's name", limit=150)
        person = Person(id=id, username=f"imported-{id.hex}", display_name=name, is_active=False, is_placeholder=True)
        person.set_unusable_password()
        people.append(person)
    return people


def check_tables(bundle: ZipFile, manifest: dict[str, Any], engagement: Engagement) -> None:
    """Before a row is stored, because a row that pointed into another project would show there at once."""
    ids: dict[Any, set[UUID]] = {Person: set(map(UUID, manifest["people"])), Engagement: {engagement.id}}
    linked: dict[Any, set[Any]] = defaultdict(set)
    mentioned: set[str] = set()
    for model in _tables_in(manifest):
        links = tables.columns(model, models.ForeignKey)
        loose = [field.attname for field in tables.columns(model, models.JSONField)] + ["subject_id"] * (model is Job)
        own = []
        for row in tables.read_table(bundle, model):
            if model is Job and not (row["kind"] in settings.JOB_HANDLERS and LOCAL_PATH.fullmatch(row.get("url", ""))):
                raise Invalid("This archive has a job that Loomworks could not have made.")
            own.append(UUID(row["id"]))
            for link in links:
                linked[link].add(row.get(link.attname))
            mentioned.update(ANY_UUID.findall(json.dumps([row.get(column) for column in loose])) if loose else ())
        if len(own) != manifest["tables"][model._meta.label_lower]:
            raise Invalid(f"{tables.table_path(model)} does not have the number of rows that the manifest gives.")
        ids[model] = set(own)
    for link, targets in linked.items():
        if {UUID(each) for each in targets - {None}} - ids.get(link.related_model, set()):
            fault = (
                "a row of another project" if link.name == "engagement" else f"a {link.name} that is not in the archive"
            )
            raise Invalid(f"{tables.table_path(link.model)} has {fault}.")
    own_rows = (rows for model, rows in ids.items() if model not in (Person, Engagement))
    _refuse_outside_mentions(set(map(UUID, mentioned)).difference(*own_rows))


def load_tables(bundle: ZipFile, manifest: dict[str, Any], storing: Storing) -> None:
    """In short transactions, each of which has to satisfy the foreign keys by itself."""
    for group in tables.parents_first(_tables_in(manifest)):
        entangled: dict[Any, list[Any]] = defaultdict(list)
        for model in group:
            inner = [link.attname for link in tables.columns(model, models.ForeignKey) if link.related_model in group]
            for batch in paced(tables.read_table(bundle, model)):
                free: list[Any] = []
                for row in batch:
                    (entangled[model] if any(map(row.get, inner)) else free).append(_instance(model, row))
                with storing():
                    tables.insert(model, free)
        if entangled:  # Such as drafts that follow other drafts.
            with storing():
                for model, rows in entangled.items():
                    tables.insert(model, rows)


def project_files(bundle: ZipFile, engagement: Engagement) -> set[str]:
    found = (model.objects.filter(engagement=engagement) for model in tables.project_tables(exported=True))
    names = {name for rows in found for name in tables.file_names(rows)}
    for name in names:
        if not (name.startswith(f"{engagement.id}/") and FILE_IN_PROJECT.fullmatch(name, len(str(engagement.id)))):
            raise Invalid("This archive names a file outside its project.")
    if missing := sorted(names - set(tables.packed_files(bundle))):
        raise Invalid(f"This archive lacks the file {missing[0]}.")
    return names


def _tables_in(manifest: dict[str, Any]) -> list[Any]:
    return [each for each in tables.project_tables(exported=True) if each._meta.label_lower in manifest["tables"]]


def _instance(model: Any, row: tables.Row) -> Any:
    made = tables.instance(model, row)
    if model is Job and made.is_active:  # Or a worker would take it up.
        made.state, made.lease, made.error = Job.State.FAILED, None, "It was unfinished when the project was exported."
    return made


def _refuse_outside_mentions(ids: set[UUID]) -> None:
    """An id inside JSON has no foreign key, and could otherwise pull another project's note into this one."""
    for model in tables.project_tables(exported=True):
        if any(model.objects.filter(id__in=chunk).exists() for chunk in chunks(ids)):
            raise Invalid("This archive refers to something in another project.")
