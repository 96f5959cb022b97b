"""Writes of the derived tables. None is an event, and each holds the project's lock."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from loomworks.embeddings import Embedder
from loomworks.engagements.models import Engagement
from loomworks.record.log import lock_engagement
from rooms.memory.models import VersionStatus
from rooms.memory.search.encoding import encode_note
from rooms.memory.search.models import IndexState, NoteTokens, NoteVector
from rooms.memory.selectors import memory_position

NOTES_PER_BATCH = 100


@contextmanager
def locked(engagement: Engagement) -> Iterator[None]:
    with transaction.atomic():
        lock_engagement(engagement)
        yield


def awaiting_vectors(engagement: Engagement, *, after: int) -> QuerySet[VersionStatus]:
    """Versions that no longer stand are embedded too, for searches of the past."""
    return VersionStatus.objects.filter(engagement=engagement, committed_position__gt=after)


def drop_vectors(engagement: Engagement, *, model: str) -> IndexState:
    """The caller holds the lock."""
    NoteVector.objects.filter(engagement=engagement).delete()
    NoteTokens.objects.filter(engagement=engagement).delete()
    fresh = {"model": model, "embedded_through": 0, "generation": uuid4()}
    return IndexState.objects.update_or_create(engagement=engagement, defaults=fresh)[0]


def embed_batch(
    engagement: Engagement, embedder: Embedder, *, storing: Callable[[], AbstractContextManager[None]]
) -> int | None:
    """Embed the next notes, outside any transaction. Gives how many were stored, or None when there are no more."""
    states = IndexState.objects.filter(engagement=engagement, model=embedder.name)
    if (state := states.first()) is None:
        with storing():
            state = states.first() or drop_vectors(engagement, model=embedder.name)
    head = memory_position(engagement)
    if state.embedded_through >= head:
        return None
    due = awaiting_vectors(engagement, after=state.embedded_through).filter(committed_position__lte=head)
    columns = ("committed_position", "version__text__body", "assertion__heading", "version__text__salt")
    rows = list(due.order_by("committed_position").values_list(*columns)[:NOTES_PER_BATCH])
    encoded = {key: encode_note(embedder, text=text, heading=heading) for key, text, heading, salt in rows if salt}
    through = rows[-1][0] if len(rows) == NOTES_PER_BATCH else head
    with storing():
        # Another worker may have stored these meanwhile, or an erasure may have taken one of them.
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
