"""Writes of the derived tables. None is an event, and each holds the project's lock."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.inference.local import Embedder
from loomworks.record.log import lock_engagement
from rooms.memory.models import VersionStatus
from rooms.memory.search import packing
from rooms.memory.search.cache import build_index
from rooms.memory.search.encoding import encode_note
from rooms.memory.search.models import IndexPack, IndexState, NoteTokens, NoteVector
from rooms.memory.selectors import memory_position

NOTES_PER_BATCH = 100
UNPACKED_NOTES = 5_000
Storing = Callable[[], AbstractContextManager[None]]


@contextmanager
def locked(engagement: Engagement) -> Iterator[None]:
    with transaction.atomic():
        lock_engagement(engagement)
        yield


def saved_after(engagement: Engagement, *, position: int) -> QuerySet[VersionStatus]:
    """Versions that no longer stand are embedded too, for searches of the past."""
    return VersionStatus.objects.filter(engagement=engagement, committed_position__gt=position)


def drop_vectors(engagement: Engagement, *, model: str) -> IndexState:
    """The caller holds the lock."""
    NoteVector.objects.filter(engagement=engagement).delete()
    NoteTokens.objects.filter(engagement=engagement).delete()
    fresh = {"model": model, "embedded_through": 0, "generation": uuid4()}
    return IndexState.objects.update_or_create(engagement=engagement, defaults=fresh)[0]


def retire_indexes(engagement: Engagement) -> None:
    """For a change that no position tells of: an erasure, or notes moved within a source. The caller holds the lock."""
    IndexPack.objects.filter(engagement=engagement).delete()
    IndexState.objects.update_or_create(engagement=engagement, defaults={"generation": uuid4()})


def refresh_pack(engagement: Engagement, *, storing: Storing) -> None:
    """Pack the keyword index again once enough notes have been saved to slow a first search."""
    packs = IndexPack.objects.filter(engagement=engagement, format=packing.FORMAT)
    packed_at = packs.values_list("position", flat=True).first() or 0
    if not saved_after(engagement, position=packed_at)[UNPACKED_NOTES - 1 :].exists():
        return
    generations = IndexState.objects.filter(engagement=engagement).values_list("generation", flat=True)
    generation, position = generations.first(), memory_position(engagement)
    index = build_index(engagement.id, through=position)
    fresh = {"format": packing.FORMAT, "position": position, "packed": packing.pack(index)} if len(index) else None
    with storing():
        if fresh and generations.first() == generation:  # Otherwise the indexes were retired meanwhile.
            IndexPack.objects.filter(engagement=engagement).delete()
            IndexPack.objects.create(engagement=engagement, **fresh)


def embed_batch(engagement: Engagement, embedder: Embedder, *, storing: Storing) -> int | None:
    """Embed the next notes, outside any transaction. Gives how many were stored, or None when there are no more."""
    states = IndexState.objects.filter(engagement=engagement, model=embedder.name)
    if (state := states.first()) is None:
        with storing():
            state = states.first() or drop_vectors(engagement, model=embedder.name)
    head = memory_position(engagement)
    if state.embedded_through >= head:
        return None
    due = saved_after(engagement, position=state.embedded_through).filter(committed_position__lte=head)
    columns = ("committed_position", "version__text__body", "assertion__heading", "version__text__salt")
    rows = list(due.order_by("committed_position").values_list(*columns)[:NOTES_PER_BATCH])
    # After an erasure has reworded one note, those saved since are passed again, and have their vectors already.
    vectors = NoteVector.objects.filter(engagement=engagement, position__in=[row[0] for row in rows])
    have = set(vectors.values_list("position", flat=True))
    missing = [(key, text, heading) for key, text, heading, salt in rows if salt and key not in have]
    encoded = {key: encode_note(embedder, text=text, heading=heading) for key, text, heading in missing}
    through = rows[-1][0] if len(rows) == NOTES_PER_BATCH else head
    with storing():
        # Another worker may have stored these meanwhile, or the indexes may have been retired.
        unchanged = states.filter(generation=state.generation, embedded_through=state.embedded_through)
        if not unchanged.update(embedded_through=through):
            return 0
        NoteVector.objects.bulk_create(
            NoteVector(engagement=engagement, position=key, model=embedder.name, windows=each.windows)
            for key, each in encoded.items()
        )
        NoteTokens.objects.bulk_create(
            NoteTokens(engagement=engagement, position=key, bits=each.tokens) for key, each in encoded.items()
        )
    return len(rows)
