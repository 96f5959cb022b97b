import pytest

from loomworks.inference.embeddings import current_embedder, fetch_model
from tests.support import need


@pytest.fixture
def embedder():
    need(fetch_model(), "the embedding model")
    return current_embedder()


@pytest.fixture
def no_model(settings):
    settings.EMBEDDING_MODEL = "off"
