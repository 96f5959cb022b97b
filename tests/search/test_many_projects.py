import pytest

from loomworks.teams.creation import create_engagement
from rooms.memory.search import cache, selectors
from rooms.memory.search.selectors import search_everywhere, search_notes
from tests.support import acting, save


@pytest.fixture
def built(olga, no_model, monkeypatch):
    """Six projects of one note, and the list of those whose index is built from here on."""
    for number in range(6):
        save(create_engagement(name=f"Studio {number}", actor=acting(olga)), olga, f"Kiln {number} is fired on Monday.")
    cache.forget_indexes()
    builds, build = [], cache.build_index
    monkeypatch.setattr(cache, "build_index", lambda id, **options: builds.append(id) or build(id, **options))
    return builds


def test_only_the_notes_that_are_shown_are_loaded(olga, built, monkeypatch):
    loaded, load = [], selectors.load_versions
    monkeypatch.setattr(selectors, "load_versions", lambda id, keys: loaded.extend(keys) or load(id, keys))
    assert len(search_everywhere(person=olga, query="kiln", limit=2).hits) == len(loaded) == 2


def test_one_project_too_many_does_not_empty_the_cache(olga, built, monkeypatch):
    monkeypatch.setattr(cache, "MOST_NOTES", 6 * (cache.PROJECT_OVERHEAD + 1))
    first = search_everywhere(person=olga, query="kiln")
    built.clear()
    assert search_everywhere(person=olga, query="kiln").hits == first.hits
    assert len(built) <= 1


def test_an_index_is_let_go_of_only_once_it_is_idle(olga, project, built):
    save(project, olga, "The kiln is cold.")
    search_notes(engagement=project, query="kiln")
    assert (cache.release_idle_indexes(idle_for=60), cache.release_idle_indexes(idle_for=0)) == (0, 1)
    assert len(search_notes(engagement=project, query="kiln").hits) == 1
