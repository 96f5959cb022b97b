from tests.search.conftest import embedder, no_model  # noqa: F401
