import pytest

from loomworks.inference import local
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
