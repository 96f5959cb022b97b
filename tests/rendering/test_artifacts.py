import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import MULTIPART_CONTENT
from django.test.utils import CaptureQueriesContext
from PIL import Image

from loomworks.teams.creation import create_engagement
from rooms.rendering.models import Letterhead, Render
from rooms.rendering.selectors import needing_attention
from tests.rendering.producing import download, problems, produce
from tests.support import acting, api_as, api_path, run_jobs, save, signed_in, withdraw


@pytest.fixture
def render(project, olga, notes, handbook_type):
    return produce(project, olga)


def room(project, tail=""):
    return f"/projects/{project.id}/rendering{tail}"


def picture(form="JPEG"):
    Image.new("RGB", (2000, 500), "teal").save(content := io.BytesIO(), form)
    return content.getvalue()


def ad_hoc(api, render, **body):
    response = api.post(
        api_path(render.engagement, "/renders"), {"shape_id": render.shape_id, "formats": ["md"], **body}
    )
    assert response.status_code == 202
    return Render.objects.get(id=response.json()["id"])


def test_editions_differ_in_their_citations_and_never_in_their_words(olga, notes, render):
    api = api_as(olga)
    readers, evidence = (ad_hoc(api, render, specialist=each) for each in ("readers_copy", "evidence_copy"))
    assert ad_hoc(api, render, specialist="readers_copy") == readers
    run_jobs("produce_render")
    texts = [download(api, each, "md").decode() for each in (render, readers, evidence)]
    assert [text.count(notes[0].content) for text in texts] == [1, 1, 2]
    assert [("[#1]" in text, "## Sources" in text) for text in texts] == [(True, True), (False, False), (True, True)]


def test_an_unknown_format_is_refused_with_the_choices(project, olga, render):
    api = api_as(olga)
    for response in (
        api.get(api_path(project, f"/renders/{render.id}/download/odt")),
        api.post(api_path(project, "/renders"), {"shape_id": render.shape_id, "formats": ["odt"]}),
    ):
        assert response.status_code == 400
        assert "pdf, docx, html, md" in response.json()["detail"]
    assert "It has html, md" in api.get(api_path(project, f"/renders/{render.id}/download/pdf")).json()["detail"]
    assert Render.objects.count() == 1


def test_html_is_served_so_that_it_cannot_run_as_the_application(project, olga, render):
    browser = signed_in(olga)
    for response in (
        browser.get(room(project, f"/artifacts/{render.id}/view/html")),
        browser.get(room(project, f"/artifacts/{render.id}/download/html")),
        browser.get(room(project, f"/drafts/{render.shape_id}/preview")),
        api_as(olga).get(api_path(project, f"/renders/{render.id}/download/html")),
    ):
        policy = response["Content-Security-Policy"]
        assert policy.startswith("sandbox")
        assert "allow-scripts" not in policy
        assert "allow-same-origin" not in policy


def test_retiring_needs_a_reason_and_a_decider_and_keeps_the_files(project, olga, dana, render):
    api, retire = api_as(olga), api_path(project, f"/renders/{render.id}/retire")
    assert api.post(retire, {"rationale": " "}).status_code == 400
    assert api_as(dana).post(retire, {"rationale": "Old."}).status_code == 403
    assert [api.post(retire, {"rationale": why}).json()["retired_reason"] for why in ("Old.", "Again.")] == ["Old."] * 2
    assert api.get("/api/v1/library").json()["count"] == 0
    assert b"ferry" in download(api, render, "md")
    assert "Retired by Olga" in signed_in(dana).get(room(project, f"/artifacts/{render.id}")).text
    assert api.post(api_path(project, f"/shapes/{render.shape_id}/render")).json()["results"][0]["number"] == 2
    assert problems(project) == []


def test_an_artifact_is_reached_only_through_its_own_project(project, olga, otto, render):
    other = create_engagement(name="Otto's", actor=acting(otto))
    for via in (project, other):
        assert api_as(otto).get(api_path(via, f"/renders/{render.id}/download/md")).status_code == 404
        assert signed_in(otto).get(room(via, f"/artifacts/{render.id}/view/html")).status_code == 404
    assert api_as(otto).get("/api/v1/library").json()["count"] == 0


def test_the_library_spans_projects_and_can_be_searched(olga, notes, render):
    other = create_engagement(name="Winter Market", actor=acting(olga))
    save(other, olga, "Mulled wine is served.")
    second = produce(other, olga)
    withdraw(notes[0], olga)
    for query, expected in (("", [second, render]), ("q=winter", [second]), ("out_of_date=1", [render]), ("q=%", [])):
        listed = api_as(olga).get(f"/api/v1/library?{query}").json()["results"]
        assert [each["id"] for each in listed] == [str(each.id) for each in expected]
        assert signed_in(olga).get(f"/library?{query}").context["page"].rows == expected


def test_lists_make_as_many_queries_for_many_artifacts_and_notes_as_for_one(project, olga, notes, render):
    api, browser = api_as(olga), signed_in(olga)
    withdraw(notes[0], olga)

    def counts(newest):
        pages = [room(project), "/library", room(project, f"/artifacts/{newest.id}/trace")]
        pages.append(room(project, f"/notes/{notes[1].assertion_id}"))
        routes = [api_path(project, "/renders"), "/api/v1/library", api_path(project, f"/renders/{newest.id}/trace")]
        found = []
        for client, path in [*((browser, each) for each in pages), *((api, each) for each in routes)]:
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            found.append(len(queries))
        return found

    few = counts(render)
    save(project, olga, *(f"Stall {number} sells cheese." for number in range(60)))
    newest = [produce(project, olga) for _ in range(3)][-1]
    assert counts(newest) == few


def test_what_needs_attention_is_one_query(project, render, django_assert_num_queries):
    with django_assert_num_queries(1):
        (found,) = needing_attention([project])
        assert (found.title, found.engagement.name, found.version) == (render.title, project.name, 1)


def test_the_letterhead_heads_new_artifacts(project, olga, carl, notes, handbook_type):
    form = {"team_name": "Tidal <Works>", "logo": SimpleUploadedFile("logo.jpg", picture())}
    assert signed_in(carl).post(room(project, "/letterhead/save"), {"team_name": "Mine"}).status_code == 403
    assert "Tidal &lt;Works&gt;" in signed_in(olga).post(room(project, "/letterhead/save"), form, follow=True).text
    stored = Image.open(default_storage.open(Letterhead.objects.get().logo.name))
    assert (stored.format, stored.size) == ("PNG", (900, 225))
    html = download(api_as(olga), produce(project, olga), "html").decode()
    assert "Tidal &lt;Works&gt;" in html
    assert "data:image/png;base64," in html
    assert api_as(olga).delete(api_path(project, "/letterhead/logo")).status_code == 204
    assert api_as(olga).get(api_path(project, "/letterhead")).json() == {
        "team_name": "Tidal <Works>",
        "has_logo": False,
    }


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"<svg onload='x()'/>", 400), (picture("PNG")[:200], 400), (b"x" * (5 * 2**20 + 1), 413)],
    ids=["svg", "truncated", "huge"],
)
def test_a_bad_logo_is_refused_and_the_old_one_stands(project, olga, content, status):
    api, path = api_as(olga), api_path(project, "/letterhead/logo")
    api.post(path, {"file": SimpleUploadedFile("a.png", picture())}, MULTIPART_CONTENT)
    assert api.post(path, {"file": SimpleUploadedFile("b.png", content)}, MULTIPART_CONTENT).status_code == status
    assert api.get(path)["Content-Type"] == "image/png"


def test_kinds_of_artifact_are_declared_and_changed_on_their_pages(project, olga, handbook_type):
    browser = signed_in(olga)
    terms = {"name": "Client copy", "specialist": "readers_copy", "formats": ["pdf"], "active": "on"}
    assert "Decision log" in browser.get(room(project, "/kinds/new")).text
    assert "Client copy" in browser.post(room(project, "/kinds/new"), {**terms, "shape_type": "faq"}, follow=True).text
    edit = room(project, f"/kinds/{handbook_type.id}")
    assert browser.get(edit).context["form"]["formats"].value() == ["html", "md"]
    assert "Choose at least one" in browser.post(edit, {**terms, "formats": []}).text
    assert "Switched off" in browser.post(edit, {**terms, "active": ""}, follow=True).text
