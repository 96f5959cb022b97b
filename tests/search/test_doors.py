import pytest
from django.urls import reverse

from tests.support import api_as, api_path, run_jobs, save, signed_in

pytestmark = pytest.mark.usefixtures("no_model")
HTMX = {"HX-Request": "true"}


def test_the_api_gives_notes_with_highlights(project, olga, dana):
    (note,) = save(project, olga, "Réunion à Zürich")
    assert api_as(dana).get(api_path(project, "/search"), {"q": "zurich"}).json()["pending"] == 1
    run_jobs("read_notes")
    reply = api_as(dana).get(api_path(project, "/search"), {"q": "zurich"}).json()
    (hit,) = reply["results"]
    assert (hit["id"], hit["state"], hit["version"]) == (str(note.assertion_id), "committed", 1)
    assert (hit["highlights"], reply["pending"], reply["keywords_only"]) == ([[10, 16]], 0, True)


def test_the_api_takes_filters_and_a_moment(project, olga):
    save(project, olga, "Gate one")
    then = project.position
    save(project, olga, "Gate two")
    api = api_as(olga)

    def count(**more):
        return len(api.get(api_path(project, "/search"), {"q": "gate", **more}).json()["results"])

    assert [count(), count(limit=1), count(as_of=then), count(as_of="2001-01-01"), count(force="required")] == [
        2,
        1,
        1,
        0,
        0,
    ]
    assert count(since="0001-01-01", until="9999-12-31") == 2
    assert len(api.get("/api/v1/search", {"q": "gate"}).json()["results"]) == 2


@pytest.mark.parametrize(("query", "cause"), [("", "empty"), (" \t", "empty"), ("x" * 2_001, "2,000"), ("a\0b", "ull")])
def test_a_bad_query_gets_a_clear_error(project, olga, query, cause):
    reply = api_as(olga).get(api_path(project, "/search"), {"q": query})
    assert reply.status_code == 400
    assert cause in reply.json()["detail"].replace("NUL", "Null")


def test_an_outsider_finds_nothing(project, olga, otto):
    save(project, olga, "Gate one")
    assert api_as(otto).get(api_path(project, "/search?q=gate")).status_code == 404
    assert signed_in(otto).get(reverse("search:results", args=[project.id]), {"q": "gate"}).status_code == 404
    assert "Gate" not in signed_in(otto).get(reverse("search:everywhere"), {"q": "gate"}).text


def test_the_fragment_marks_matches_and_keeps_text_as_text(project, olga):
    save(project, olga, "<script>budget</script> is tight")
    client, url = signed_in(olga), reverse("search:results", args=[project.id])
    for page in (client.get(url, {"q": "budg"}, headers=HTMX), client.get(reverse("search:everywhere"), {"q": "budg"})):
        assert "&lt;script&gt;<mark>budget</mark>&lt;/script&gt;" in page.text
        assert "keywords only" in page.text
    assert not client.get(url, {"q": ""}, headers=HTMX).text.strip()
    assert "No saved note matches" in client.get(url, {"q": "budget", "filter-force": "required"}).text


def test_a_search_joins_the_address_of_the_page_that_it_is_on(project, olga):
    client, url = signed_in(olga), reverse("search:results", args=[project.id])
    headers = HTMX | {"HX-Current-URL": "http://testserver/room?show=saved&q=old&filter-since=2024-01-01"}
    reply = client.get(url, {"q": "gate", "filter-force": "required"}, headers=headers)
    assert reply["HX-Replace-Url"] == "/room?show=saved&q=gate&filter-force=required"
    assert client.get(url, {"q": ""}, headers=headers)["HX-Replace-Url"] == "/room?show=saved"
