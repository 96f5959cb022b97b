import shutil

import numpy as np
import pytest
from huggingface_hub import constants

from loomworks.inference.embeddings import current_embedder, fetch_model, model_status, store
from rooms.memory.search.selectors import search_notes
from tests.support import run_jobs, save


@pytest.fixture
def undownloaded(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    settings.EMBEDDING_MODEL = "example/model"


def test_vectors_are_unit_rows_that_do_not_depend_on_their_batch(embedder):
    dog, puppy, tax = embedder.embed(["A dog barks", "The puppy is loud", "Tax " * 900])
    assert np.linalg.norm(tax) == pytest.approx(1)
    assert dog @ puppy > dog @ tax + 0.3
    assert (embedder.embed(["A dog barks"])[0] == dog).all()


@pytest.mark.parametrize("length", [1, 101, 126, 127, 228, 229, 700])
def test_windows_cover_every_token(embedder, length):
    windows = embedder.windows("word " * (length - 1) + "last", context="Heading:")
    assert embedder.token_texts(windows[-1].token_ids)[-1] == "last"
    assert sum(len(window.token_ids) - 2 for window in windows) >= length


def test_the_model_may_be_a_folder(embedder, settings, tmp_path):
    weights, tokenizer = store._files(embedder.name)
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert model_status().state == "unavailable"
    shutil.copy(weights, tmp_path / "model.onnx")
    shutil.copy(tokenizer, tmp_path / "tokenizer.json")
    assert (current_embedder().embed(["dog"]) == embedder.embed(["dog"])).all()


def test_a_damaged_model_means_keywords_and_no_crash(settings, tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    settings.EMBEDDING_MODEL = str(tmp_path)
    assert current_embedder() is None
    assert "could not be loaded" in model_status().message


def test_notes_wait_during_a_download_and_stop_waiting_when_it_fails(project, olga, undownloaded, monkeypatch):
    during = []

    def no_network(*_):
        during.append(search_notes(engagement=project, query="dogs"))
        raise ConnectionError

    monkeypatch.setattr(store, "hf_hub_download", no_network)
    save(project, olga, "Dogs are welcome")
    run_jobs("embed_notes")
    after = search_notes(engagement=project, query="dogs")
    assert (during[0].status.state, during[0].pending, len(during[0].hits)) == ("downloading", 1, 1)
    assert (after.status.state, after.pending, len(after.hits)) == ("unavailable", 0, 1)
    assert "keywords only" in after.notice
    assert fetch_model() is False
