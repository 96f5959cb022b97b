import pytest

from loomworks.inference.local import EMBEDDER, ENTAILER, READER, RERANKER, fetch
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.followups import Exchange
from tests.support import acting, need, run_jobs, save


@pytest.fixture
def models():
    need(all(map(fetch, (EMBEDDER, RERANKER, READER, ENTAILER))), "the English models")


@pytest.fixture
def no_model(settings):
    settings.EMBEDDING_MODEL = settings.RERANKING_MODEL = settings.READING_MODEL = settings.MULTILINGUAL_MODEL = "off"


@pytest.fixture
def ask(project, olga):
    return lambda question, **more: answer_question(engagement=project, actor=acting(olga), question=question, **more)


@pytest.fixture
def converse(ask):
    """Each question follows the ones before it."""
    earlier = []

    def follow(question):
        answer = ask(question, earlier=earlier)
        earlier.append(Exchange(question, answer.id))
        return answer

    return follow


@pytest.fixture
def keep(project, olga, models):
    def save_and_read(*notes, source=None):
        saved = save(project, olga, *notes, source=source)
        run_jobs("embed_notes", "read_notes")
        return saved

    return save_and_read
