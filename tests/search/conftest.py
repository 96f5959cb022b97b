import pytest

from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, fetch
from tests.support import need


@pytest.fixture
def embedder():
    need(fetch(EMBEDDER), "the embedding model")
    return local.embedder()


@pytest.fixture
def no_model(settings):
    settings.EMBEDDING_MODEL = "off"
