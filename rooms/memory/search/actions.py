"""Writes of the derived tables. None is an event, and each holds the project's lock."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.inference.local import Embedder
from loomworks.language.detection import is_in_another_language
from loomworks.record.log import lock_engagement
from rooms.memory.models import VersionStatus
from rooms.memory.search import packing
from rooms.memory.search.cache import build_index
from rooms.memory.search.encoding import encode_note, encode_sentences
from rooms.memory.search.models import IndexPack, IndexState, NoteTokens, NoteVector, SentenceVectors
from rooms.memory.selectors import memory_position

NOTES_PER_BATCH = 100
SENTENCE_NOTES_PER_BATCH = 25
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
    SentenceVectors.objects.filter(engagement=engagement).delete()
    fresh = {"model": model, "embedded_through": 0, "sentences_through": 0, "generation": uuid4()}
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
    other_languages = state.has_other_languages or any(is_in_another_language(text) for _, text, _ in missing)
    with storing():
        # Another worker may have stored these meanwhile, or the indexes may have been retired.
        unchanged = states.filter(generation=state.generation, embedded_through=state.embedded_through)
        if not unchanged.update(embedded_through=through, has_other_languages=other_languages):
            return 0
        NoteVector.objects.bulk_create(
            NoteVector(engagement=engagement, position=key, model=embedder.name, windows=each.windows)
            for key, each in encoded.items()
        )
        NoteTokens.objects.bulk_create(
            NoteTokens(engagement=engagement, position=key, bits=each.tokens) for key, each in encoded.items()
        )
    return len(rows)


def want_sentences(engagement: Engagement, *, model: str, storing: Storing) -> IndexState:
    """From now on the project's sentences are embedded for other languages, by the model of this name."""
    states = IndexState.objects.filter(engagement=engagement, sentence_model=model)
    if state := states.first():
        return state
    with storing():
        if state := states.first():
            return state
        SentenceVectors.objects.filter(engagement=engagement).delete()
        fresh = {"sentence_model": model, "sentences_through": 0}
        return IndexState.objects.update_or_create(engagement=engagement, defaults=fresh)[0]


def embed_sentence_batch(engagement: Engagement, embedder: Embedder, *, storing: Storing) -> bool:
    """As `embed_batch`, with the model for other languages. False when there are no more."""
    state, head = want_sentences(engagement, model=embedder.name, storing=storing), memory_position(engagement)
    if state.sentences_through >= head:
        return False
    due = saved_after(engagement, position=state.sentences_through).filter(committed_position__lte=head)
    columns = ("committed_position", "version__text__body", "version__text__salt")
    rows = list(due.order_by("committed_position").values_list(*columns)[:SENTENCE_NOTES_PER_BATCH])
    stored = SentenceVectors.objects.filter(engagement=engagement, position__in=[row[0] for row in rows])
    have = set(stored.values_list("position", flat=True))
    encoded = {key: encode_sentences(embedder, text) for key, text, salt in rows if salt and key not in have}
    through = rows[-1][0] if len(rows) == SENTENCE_NOTES_PER_BATCH else head
    with storing():
        as_read = {name: getattr(state, name) for name in ("id", "generation", "sentence_model", "sentences_through")}
        if IndexState.objects.filter(**as_read).update(sentences_through=through):
            SentenceVectors.objects.bulk_create(
                SentenceVectors(engagement=engagement, position=key, rows=each) for key, each in encoded.items()
            )
    return True
