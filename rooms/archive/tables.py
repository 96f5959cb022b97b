"""Tables as JSON Lines and stored files inside a zip, for archives and backups alike."""

import base64
import json
import shutil
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models

from loomworks.engagements.models import ProjectRow
from loomworks.errors import Invalid

MANIFEST = "manifest.json"
LONGEST_ROW = 256 * 2**20
ROWS_PER_INSERT = 1000
Row = dict[str, Any]
Table = type[models.Model]


def project_tables(*, exported: bool) -> list[Any]:
    return [model for model in apps.get_models() if issubclass(model, ProjectRow) and model.exported == exported]


def parents_first(chosen: list[Any]) -> list[list[Any]]:
    """In an order that foreign keys allow. Tables that point at each other share a place."""
    reach = {
        model: {model} | ({link.related_model for link in columns(model, models.ForeignKey)} & set(chosen))
        for model in chosen
    }
    for through in chosen:
        for model in chosen:
            if through in reach[model]:
                reach[model] |= reach[through]
    groups: dict[frozenset[Any], list[Any]] = {}
    for model in sorted(chosen, key=lambda model: len(reach[model])):
        groups.setdefault(frozenset(reach[model]), []).append(model)
    return list(groups.values())


def children_first(chosen: list[Any]) -> list[Any]:
    return [model for group in reversed(parents_first(chosen)) for model in group]


def columns(model: Table, kind: Any = models.Field) -> list[Any]:
    return [field for field in model._meta.concrete_fields if isinstance(field, kind)]


def rows_of(found: models.QuerySet[Any]) -> Iterator[Row]:
    return found.order_by("pk").values(*(field.attname for field in columns(found.model))).iterator(chunk_size=2000)


def file_names(found: models.QuerySet[Any]) -> set[str]:
    fields = columns(found.model, models.FileField)
    return {name for field in fields for name in found.values_list(field.attname, flat=True) if name}


def table_path(model: Table) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def write_table(bundle: ZipFile, model: Table, rows: Iterable[Row]) -> int:
    count = 0
    with bundle.open(table_path(model), "w", force_zip64=True) as file:
        for row in rows:
            file.write(json.dumps(row, default=_as_json).encode() + b"\n")
            count += 1
    return count


def read_table(bundle: ZipFile, model: Table) -> Iterator[Row]:
    with bundle.open(table_path(model)) as file:
        while line := file.readline(LONGEST_ROW):
            yield json.loads(line)


def instance(model: Table, row: Row) -> Any:
    """A column that the row lacks takes its default, so that what an earlier release wrote still loads."""
    fields = {field.attname: field for field in columns(model)}
    if unknown := sorted(set(row) - set(fields)):
        raise Invalid(f"{table_path(model)} has a column that this release does not know: {unknown[0]}.")
    return model(**{name: None if value is None else fields[name].to_python(value) for name, value in row.items()})


def insert(model: Table, instances: Iterable[Any]) -> int:
    """Raw, so that no field stamps the present time over the stored one."""
    count, remaining, table = 0, iter(instances), model._base_manager.all()
    per_insert = max(1, min(ROWS_PER_INSERT, 30_000 // len(columns(model))))
    while batch := list(islice(remaining, per_insert)):
        table._insert(batch, fields=columns(model), raw=True)  # type: ignore[attr-defined]
        count += len(batch)
    return count


def write_files(bundle: ZipFile, names: Iterable[str]) -> list[str]:
    """Gives the names that the store no longer has."""
    missing = []
    for name in sorted(names):
        try:
            with default_storage.open(name) as stored, bundle.open(f"files/{name}", "w", force_zip64=True) as copy:
                shutil.copyfileobj(stored, copy)
        except FileNotFoundError:
            missing.append(name)
    return missing


def packed_files(bundle: ZipFile) -> list[str]:
    return [path.removeprefix("files/") for path in bundle.namelist() if path.startswith("files/") and path[-1] != "/"]


def store_file(bundle: ZipFile, name: str) -> None:
    default_storage.delete(name)  # Left by an attempt that was killed; the store would otherwise pick another name.
    with bundle.open(f"files/{name}") as packed:
        default_storage.save(name, File(packed))


def _as_json(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)
