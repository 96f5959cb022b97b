"""Erased words in any plain column of any of a project's tables, so that a new table needs no code of its own."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any
from uuid import UUID

from django.db import IntegrityError, models, transaction

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.record.erasure import Copy, Erasure, Match, Sought
from loomworks.record.models import ERASED_MARK, Text
from rooms.archive import tables
from rooms.manifestation.models import ManifestationGroup
from rooms.memory.models import Assertion, AssertionVersion, Source
from rooms.shaping.models import Block, Shape

# Columns, and keys inside JSON, that hold the program's own words. Any other is taken to hold people's.
CODE = frozenset(
    {
        *("arguments", "constraints_digest", "counts", "digest", "fingerprint", "forces", "form", "format", "formats"),
        *("candidates", "places"),
        *("key", "kind", "model", "request", "rests_on", "role", "sha256", "shape_url", "sought", "takes", "url"),
    }
)
AN_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# What the preview calls a row, filled from these lookups. Rows of other tables are the program's, or somebody's own.
PLACES: dict[str, tuple[str, ...]] = {
    "memory.assertion": ("The heading of note #{}", "display_number"),
    "memory.versionstatus": ("The heading of note #{}", "display_number"),
    "memory.source": ("A source's name",),
    "manifestation.manifestationgroup": ("A group's name in a snapshot",),
    "shaping.block": ("Draft D{}", "shape__number"),
    "shaping.shape": ("The title of draft D{}", "number"),
    "shaping.shapetype": ("A document type",),
    "shaping.shaping": ("A shaping",),
    "rendering.rendertype": ("A kind of artifact",),
    "rendering.letterhead": ("The letterhead",),
    "record.agentidentity": ("An agent's name",),
}


@cache
def word_columns() -> dict[Any, list[Any]]:
    kinds = (models.CharField, models.TextField, models.JSONField)
    every = (*tables.project_tables(exported=True), *tables.project_tables(exported=False))
    found = {
        model: [field for field in tables.columns(model, kinds) if not field.choices and field.name not in CODE]
        for model in every
        if model is not Text and not getattr(model, "immutable", False)
    }
    return {model: fields for model, fields in found.items() if fields}


def find_copies(sought: Sought) -> Iterator[Copy]:
    if sought.everything:
        return
    for model, fields in word_columns().items():
        place, *lookups = PLACES.get(model._meta.label_lower, ("",))
        owner = getattr(model, "owner_lookups", ())[:1]
        rows = model.objects.filter(engagement=sought.engagement)
        if len(fields) == 1 and fields[0].null:
            rows = rows.filter(**{f"{fields[0].name}__isnull": False})
        rows = rows.values_list("id", *(field.name for field in fields), *lookups, *owner)
        from_notes = _made_from_notes(model, sought)
        for row_id, *values in rows.iterator(chunk_size=2_000):
            if row_id in sought.assertion_ids or row_id == sought.source_id:
                continue
            # Ordinary words are offered where a person wrote them, and not wherever the program repeats them.
            only = list(Match) if place and not from_notes(row_id) else [Match.CERTAIN, Match.SENTENCE]
            for match, words in sought.matches(row_id, strings_in(values[: len(fields)]), only=only):
                remove = partial(_redact, sought, model, row_id, only)
                if model is Source and not sought.offering:
                    yield from _notes_beneath(row_id)
                    remove = partial(_redact_source, sought, row_id, sought.engagement.position)
                about = place.format(*values[len(fields) :])
                yield Copy((model, row_id), remove, about, words, match, values[-1] if owner else None)


def blank_rows(model: Any, ids: list[UUID]) -> None:
    """For a whole project. A column that must be unique is left to its app's eraser."""
    unique = {name for constraint in model._meta.constraints for name in getattr(constraint, "fields", ())}
    fields = [field for field in word_columns()[model] if field.name not in unique and not field.unique]
    model.objects.filter(id__in=ids).update(**{field.name: _blank(field) for field in fields})


def row_ids(model: Any, engagement: Engagement) -> list[UUID]:
    return list(model.objects.filter(engagement=engagement).values_list("id", flat=True))


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] if value and not AN_ID.fullmatch(value) else []
    elif isinstance(value, dict):
        yield from strings_in([each for key, each in value.items() if key not in CODE])
    elif isinstance(value, list):
        for each in value:
            yield from strings_in(each)


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return value if AN_ID.fullmatch(value) else change(value)
    if isinstance(value, dict):
        return {key: each if key in CODE else _changed(each, change) for key, each in value.items()}
    return [_changed(each, change) for each in value] if isinstance(value, list) else value


def _blank(field: Any) -> Any:
    if isinstance(field, models.JSONField):
        return field.get_default() if field.has_default() or field.null else []
    is_label = field.model is Job and field.name == "label"  # A job without one is upkeep.
    return "" if field.blank and not is_label else ERASED_MARK[: field.max_length]


def _made_from_notes(model: Any, sought: Sought) -> Callable[[UUID], bool]:
    if model is Block:
        written = Block.objects.filter(shape__in=Shape.objects.filter(engagement=sought.engagement), citations=None)
        own = set(written.values_list("id", flat=True))
        return lambda row_id: row_id not in own
    return lambda row_id: model is ManifestationGroup


def _redact(sought: Sought, model: Any, row_id: UUID, only: list[Match], erasure: Erasure) -> None:
    fields, row = word_columns()[model], model.objects.filter(id=row_id)
    if (old := row.values(*(field.name for field in fields)).first()) is None:
        return
    new = {name: _changed(value, partial(sought.redact, row_id, only=only)) for name, value in old.items()}
    changed = [field for field in fields if new[field.name] != old[field.name]]
    if not changed:
        return
    try:
        with transaction.atomic():
            row.update(**{field.name: _fitted(field, new[field.name]) for field in changed})
    except IntegrityError:  # Two names that differed only in a secret are now the same.
        row.update(**{field.name: _fitted(field, new[field.name], f" {row_id.hex[:6]}") for field in changed})
    erasure.changed[model].add(row_id)


def _fitted(field: Any, value: Any, suffix: str = "") -> Any:
    return value[: field.max_length - len(suffix)] + suffix if field.max_length else value


def _notes_beneath(source_id: UUID) -> Iterator[Copy]:
    """The chain has a digest of each note's source's name, so each note needs a new salt before the name changes."""
    for note_id in Assertion.objects.filter(source=source_id).values_list("id", flat=True):
        yield Copy((Assertion, note_id), partial(_mark_changed, [note_id]))


def _redact_source(sought: Sought, source_id: UUID, read_at: int, erasure: Erasure) -> None:
    newer = AssertionVersion.objects.filter(assertion__source=source_id, position__gt=read_at)
    _mark_changed(list(newer.values_list("assertion", flat=True)), erasure)
    _redact(sought, Source, source_id, list(Match), erasure)


def _mark_changed(note_ids: list[UUID], erasure: Erasure) -> None:
    erasure.changed[Assertion].update(note_ids)
