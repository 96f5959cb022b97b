from functools import partial
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from benchmarks.corpus import synthetic_notes
from loomworks.jobs.models import Job
from loomworks.record.erasure import Erasure
from loomworks.record.models import Text
from rooms.memory.decisions import retract_note
from rooms.memory.search import actions, cache, jobs
from rooms.memory.search.erase import erase
from rooms.memory.search.models import IndexPack, IndexState, NoteTokens, NoteVector
from rooms.memory.search.selectors import search_notes
from tests.support import acting, run_jobs, save

NOTES = list(synthetic_notes(120))


def ranking(project, query):
    return [(hit.version.id, hit.score) for hit in search_notes(engagement=project, query=query).hits]


def erase_note(project, version):
    Text.objects.filter(id=version.text_id).update(body="[erased]", salt="")
    erase(Erasure(engagement=project, assertion_ids=frozenset({version.assertion_id})))


@pytest.mark.parametrize("pack_after", [70, 5_000])
def test_an_index_that_caught_up_ranks_like_one_built_afresh(project, olga, embedder, monkeypatch, pack_after):
    monkeypatch.setattr(actions, "UNPACKED_NOTES", pack_after)
    for start in range(0, 120, 20):
        saved = save(project, olga, *(note.content for note in NOTES[start : start + 20]), source=f"s{start % 40}")
        ranking(project, "anything")
        retract_note(
            engagement=project, actor=acting(olga), assertion_id=saved[3].assertion_id, version=1, rationale="x"
        )
        run_jobs("embed_notes")
    caught_up = [ranking(project, note.question) for note in NOTES[::10]]
    cache.forget_indexes()
    assert all(caught_up)
    assert IndexPack.objects.exists() == (pack_after == 70)
    assert [ranking(project, note.question) for note in NOTES[::10]] == caught_up


def test_a_commit_that_was_rolled_back_leaves_nothing_in_the_cache(project, olga, no_model):
    save(project, olga, "First")
    with transaction.atomic():
        save(project, olga, "Phantom")
        assert ranking(project, "phantom")
        transaction.set_rollback(True)
    save(project, olga, "Real")
    assert not ranking(project, "phantom")
    assert ranking(project, "real")


def test_the_cache_is_bounded(project, olga, no_model, monkeypatch):
    monkeypatch.setattr(cache, "MOST_NOTES", 3)
    for engagement in (project, olga.space):
        save(engagement, olga, "One kiln", "Two kilns")
        ranking(engagement, "kiln")
    assert list(cache._cache) == [olga.space.id]
    assert len(ranking(project, "kiln")) == 2


def test_saving_embeds_nothing_and_a_warm_search_makes_three_queries(
    project, olga, embedder, django_assert_num_queries
):
    save(project, olga, *(note.content for note in NOTES[:30]))
    assert not NoteVector.objects.exists()
    run_jobs("embed_notes")
    assert set(NoteVector.objects.values_list("model", flat=True)) == {embedder.name}
    ranking(project, "warm")
    with django_assert_num_queries(3):
        assert ranking(project, NOTES[0].question)


def test_notes_saved_before_the_model_arrived_are_embedded_after(project, olga, embedder, settings):
    settings.EMBEDDING_MODEL = "off"
    save(project, olga, "Dogs are welcome")
    run_jobs("embed_notes")
    found = search_notes(engagement=project, query="dogs")
    assert (found.pending, found.keywords_only, len(found.hits)) == (0, True, 1)
    assert "keywords only" in found.notice
    settings.EMBEDDING_MODEL = embedder.name
    assert search_notes(engagement=project, query="dogs").pending == 1
    jobs.queue_missing_vectors()
    run_jobs("embed_notes")
    assert ranking(project, "puppy")
    jobs.queue_missing_vectors()
    assert not Job.objects.filter(kind=jobs.KIND).exists()


def test_another_models_vectors_are_never_used_and_are_replaced(project, olga, embedder):
    save(project, olga, "Dogs are welcome")
    run_jobs("embed_notes")
    IndexState.objects.update(model="older")
    NoteVector.objects.update(model="older")
    assert not ranking(project, "puppy")
    jobs.queue_missing_vectors()
    run_jobs("embed_notes")
    assert ranking(project, "puppy")
    assert NoteVector.objects.get().model == embedder.name


def test_a_long_backlog_is_finished_in_turns(project, olga, embedder, monkeypatch):
    monkeypatch.setattr(actions, "NOTES_PER_BATCH", 2)
    monkeypatch.setattr(jobs, "SECONDS_PER_TURN", 0)
    save(project, olga, *"abcde")
    run_jobs("embed_notes")
    assert NoteVector.objects.count() == NoteTokens.objects.count() == 5


def test_reindex_restores_lost_vectors(project, olga, embedder):
    save(project, olga, "Dogs are welcome")
    run_jobs("embed_notes")
    NoteVector.objects.all().delete()
    assert not ranking(project, "puppy")
    call_command("reindex", project.address, stdout=StringIO(), verbosity=0)
    assert ranking(project, "puppy")
    with pytest.raises(CommandError, match="no project E9999"):
        call_command("reindex", "E9999")


def test_erasure_takes_the_vectors_and_the_cached_words(project, olga, embedder, monkeypatch):
    monkeypatch.setattr(actions, "UNPACKED_NOTES", 1)
    secret, other = save(project, olga, "The password is swordfish", "Lunch is at noon")
    run_jobs("embed_notes")
    assert ranking(project, "swordfish")
    assert b"swordfish" in bytes(IndexPack.objects.get().packed)
    erase_note(project, secret)
    assert not IndexPack.objects.exists()
    assert ranking(project, "swordfish") == ranking(project, "erased") == []
    assert "swordfish" not in cache._cache[project.id].index.vocabulary.terms
    assert NoteVector.objects.get().position == NoteTokens.objects.get().position == other.status.committed_position


def test_a_note_erased_while_it_is_being_embedded_gets_no_vector(project, olga, embedder, monkeypatch):
    (secret,) = save(project, olga, "The password is swordfish")
    encode = actions.encode_note

    def erasing(*given, **more):
        erase_note(project, secret)
        return encode(*given, **more)

    monkeypatch.setattr(actions, "encode_note", erasing)
    while actions.embed_batch(project, embedder, storing=partial(actions.locked, project)) is not None:
        pass
    assert not NoteVector.objects.exists()


def test_a_note_erased_while_the_index_is_being_packed_is_not_stored(project, olga, monkeypatch):
    (secret,) = save(project, olga, "The password is swordfish")
    pack = actions.packing.pack

    def erasing(index):
        erase_note(project, secret)
        return pack(index)

    monkeypatch.setattr(actions, "UNPACKED_NOTES", 1)
    monkeypatch.setattr(actions.packing, "pack", erasing)
    actions.refresh_pack(project, storing=partial(actions.locked, project))
    assert not IndexPack.objects.exists()
