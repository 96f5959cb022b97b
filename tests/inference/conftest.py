import threading

import pytest
from huggingface_hub import constants

from loomworks.inference import local
from loomworks.inference.local import catalogue, registry, store
from tests.inference.mock_hub import MockHub, tiny_model
from tests.search.conftest import embedder  # noqa: F401
from tests.support import need


@pytest.fixture
def reranker():
    need(local.fetch(local.RERANKER), "the reranking model")
    return local.reranker()


@pytest.fixture
def reader():
    need(local.fetch(local.READER), "the reading model")
    return local.reader()


@pytest.fixture
def entailer():
    need(local.fetch(local.ENTAILER), "the entailment model")
    return local.entailer()


@pytest.fixture
def model_files(embedder):  # noqa: F811
    return tiny_model((store.prepared_folder(catalogue.source_of(local.EMBEDDER)) / "tokenizer.json").read_bytes())


@pytest.fixture
def mock_hub(model_files):
    with MockHub(model_files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def new_machine(mock_hub, tmp_path, monkeypatch):
    """No model is on disk, and the hub is the mock."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    template = mock_hub.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", mock_hub.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(registry, "_models", {})
    monkeypatch.setattr(store, "faults", {})
    return mock_hub
