"""Each process's indexes. One is caught up with the record before every use, so none is ever stale."""

import json
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple, cast
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from loomworks.inference.local import Embedder
from loomworks.record.models import Event
from rooms.memory.models import Tally, VersionStatus
from rooms.memory.search import packing
from rooms.memory.search.index import STILL_STANDING, Entry, Index
from rooms.memory.search.models import IndexPack, IndexState, NoteTokens, NoteVector

MOST_NOTES = 120_000
# What an empty index costs in memory, counted in notes.
PROJECT_OVERHEAD = 10
ROWS_AT_ONCE = 2_000
SQLITE_LOADING_CACHE_KB = 48_000

# Every search runs these two, and the ORM would spend longer building them than the database does running them.
_HEAD = f"""
    SELECT tally.position, event.hash, state.generation, state.model, state.embedded_through,
        state.has_other_languages, state.sentences_through
    FROM {Tally._meta.db_table} tally
    LEFT JOIN {Event._meta.db_table} event
        ON event.engagement_id = tally.engagement_id AND event.position = tally.position
    LEFT JOIN {IndexState._meta.db_table} state ON state.engagement_id = tally.engagement_id
    WHERE tally.engagement_id = %s
"""
_TOKENS = f"SELECT position, bits FROM {NoteTokens._meta.db_table} WHERE engagement_id = %s AND position IN"


class Head(NamedTuple):
    position: int = 0
    hash: str | None = None
    generation: object = None
    model: str | None = None
    embedded_through: int | None = None
    has_other_languages: bool | None = None
    sentences_through: int | None = None


class Cached:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.index, self.head, self.model = Index(), Head(), ""
        self.used_at = time.monotonic()


_cache: OrderedDict[UUID, Cached] = OrderedDict()
_cache_lock = threading.Lock()


@contextmanager
def current_index(engagement_id: UUID, embedder: Embedder | None) -> Iterator[tuple[Index, Head]]:
    """The project's index, and how far it has come. It is this thread's until the block ends."""
    with _cache_lock:
        cached = _cache[engagement_id] = _cache.get(engagement_id) or Cached()
        cached.used_at = time.monotonic()
        _cache.move_to_end(engagement_id)
    with cached.lock:
        head = cached.head
        try:
            _catch_up(cached, engagement_id, embedder)
        except BaseException:
            cached.index, cached.head = Index(), Head()
            raise
        if cached.head is not head:
            _evict()
        yield cached.index, cached.head


def build_index(engagement_id: UUID, *, through: int, dimensions: int = 0) -> Index:
    """Without vectors: from the stored pack, if there is one, and then from the notes saved since."""
    packs = IndexPack.objects.filter(engagement_id=engagement_id, format=packing.FORMAT, position__lte=through)
    position, packed = packs.values_list("position", "packed").first() or (0, b"")
    index = packing.unpack(bytes(packed), dimensions=dimensions) if packed else Index(dimensions=dimensions)
    if through > position:
        _load_notes(index, engagement_id, after=position, through=through)
    return index


def load_tokens(engagement_id: UUID, keys: Sequence[Hashable]) -> dict[Hashable, bytes]:
    if not keys:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(
            f"{_TOKENS} ({', '.join(['%s'] * len(keys))})", [stored_id(engagement_id), *cast(list[int], keys)]
        )
        return dict(cursor.fetchall())


def forget_indexes() -> None:
    with _cache_lock:
        _cache.clear()


def is_cached(engagement_id: UUID) -> bool:
    return engagement_id in _cache


def release_idle_indexes(*, idle_for: float) -> int:
    with _cache_lock:
        idle = [id for id, cached in _cache.items() if time.monotonic() - cached.used_at >= idle_for]
        for id in idle:
            del _cache[id]
    return len(idle)


def _evict() -> None:
    """Least recently used first. The newest stays, however large it is."""
    with _cache_lock:
        notes = sum(len(cached.index) + PROJECT_OVERHEAD for cached in _cache.values())
        while len(_cache) > 1 and notes > MOST_NOTES:
            notes -= len(_cache.popitem(last=False)[1].index) + PROJECT_OVERHEAD


def _catch_up(cached: Cached, engagement_id: UUID, embedder: Embedder | None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_HEAD, [stored_id(engagement_id)])
        head = Head(*(cursor.fetchone() or ()))
    model = embedder.name if embedder else ""
    if (head, model) == (cached.head, cached.model):
        return
    if not len(cached.index) or model != cached.model or not _continues(engagement_id, cached.head, head):
        cached.index = Index()  # Let go of the old one first, so that two are never in memory.
        cached.index = build_index(
            engagement_id, through=head.position, dimensions=embedder.dimensions if embedder else 0
        )
        cached.head = Head(head.position)
    elif head.position > cached.head.position:
        _load_notes(cached.index, engagement_id, after=cached.head.position, through=head.position)
    if embedder and head.model == model:
        vectors = NoteVector.objects.filter(engagement_id=engagement_id, model=model)
        vectors = vectors.filter(position__gt=cached.head.embedded_through or 0, position__lte=head.embedded_through)
        for rows in raw_batches(vectors.values_list("position", "windows")):
            cached.index.add_vectors(rows)
    cached.head, cached.model = head, model


def _continues(engagement_id: UUID, old: Head, new: Head) -> bool:
    """False after an erasure or a rebuild, and when the history that we read was rolled back or restored over."""
    if old.generation != new.generation or (new.embedded_through or 0) < (old.embedded_through or 0):
        return False
    if new.position <= old.position:
        return new.hash == old.hash
    return Event.objects.filter(engagement_id=engagement_id, position=old.position, hash=old.hash).exists()


def _load_notes(index: Index, engagement_id: UUID, *, after: int, through: int) -> None:
    statuses = VersionStatus.objects.filter(engagement_id=engagement_id)
    if after:
        # Only the end is filtered here: a bound on the commit too would tempt the planner to read every older note.
        for key, end in statuses.filter(ended_position__gt=after).values_list("committed_position", "ended_position"):
            index.end(key, position=cast(int, end))
    saved = statuses.filter(committed_position__gt=after, committed_position__lte=through, version__text__salt__gt="")
    columns = saved.values_list(
        "committed_position",
        "ended_position",
        "committed_at",
        "display_number",
        "assertion__place",
        "version__text__body",
        "version__normative_force",
        Cast("assertion__heading", TextField()),
        "assertion__source",
        "version__author_person",
    )
    for rows in raw_batches(columns):
        index.add(
            Entry(
                key,
                number,
                text,
                _heading(heading),
                _hex(source),
                place,
                _hex(author),
                force,
                _seconds(at),
                key,
                end or STILL_STANDING,
            )
            for key, end, at, number, place, text, force, heading, source, author in rows
        )


def raw_batches(rows: QuerySet[Any, Any]) -> Iterator[list[Any]]:
    """As the driver gives them. The ORM's conversions would add a second to the first search of 100,000 notes."""
    with _room_for_joins(), connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(ROWS_AT_ONCE):
            yield batch


@contextmanager
def _room_for_joins() -> Iterator[None]:
    """Joins on UUIDs jump all over their indexes, which SQLite's small page cache would read again and again."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{SQLITE_LOADING_CACHE_KB}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")


@lru_cache(maxsize=64)
def _heading(stored: str) -> str:
    return " ".join(json.loads(stored))


def stored_id(id: UUID) -> UUID | str:
    return id if connection.features.has_native_uuid_field else id.hex


def _hex(stored: UUID | str | None) -> str | None:
    return stored.hex if isinstance(stored, UUID) else stored


@lru_cache(maxsize=64)
def _seconds(stored: datetime) -> int:
    return int(stored.replace(tzinfo=stored.tzinfo or UTC).timestamp())
