import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.record.access import projects_of
from loomworks.teams.briefs.selectors import brief_parts
from loomworks.teams.creation import create_engagement
from loomworks.teams.preferences.actions import set_tags
from loomworks.teams.verify import verify
from tests.support import acting, api_as, api_path, signed_in


def test_a_name_is_enough_for_an_active_project(olga):
    made = api_as(olga).post("/api/v1/engagements", {"name": "  Harbour   move "})
    assert made.status_code == 201
    assert made.json().items() >= {"name": "Harbour move", "state": "active", "address": "E0001"}.items()


@pytest.mark.parametrize("body", [{"name": " "}, {"name": "x" * 201}, {"name": "A", "seed": {"voice": "x" * 5001}}])
def test_a_refused_project_leaves_nothing(olga, body):
    assert api_as(olga).post("/api/v1/engagements", body).status_code == 400
    assert not projects_of(olga).exists()


def test_the_short_form_ends_in_memory_unless_the_brief_is_to_be_reviewed(olga):
    reply = signed_in(olga).post("/projects/new", {"name": "Move", "purpose": "Move the workshop by June."})
    project = projects_of(olga).get()
    assert (reply.url, project.state) == (reverse("memory:room", args=[project.id]), "active")
    assert brief_parts(engagement=project)["purpose"] == "Move the workshop by June."
    assert signed_in(olga).post("/projects/new", {"name": "Roof", "candidate": "on"}).url.endswith("/brief")


def test_renaming_is_the_operators_and_the_name_stays_text(project, olga, carl):
    assert api_as(carl).post(api_path(project, "/rename"), {"name": "Mine"}).status_code == 403
    api_as(olga).post(api_path(project, "/rename"), {"name": "<b>Fair</b>"})
    page = signed_in(olga).get(reverse("teams:project_settings", args=[project.id])).text
    assert "&lt;b&gt;Fair" in page
    assert "<b>Fair" not in page
    assert list(verify(project)) == []


def test_an_archived_project_is_read_only_and_listed_apart_until_restored(project, olga):
    api, amendment = api_as(olga), {"version": 0, "parts": {"voice": "Plain."}}
    assert api.post(api_path(project, "/archive")).json()["state"] == "archived"
    assert api.post(api_path(project, "/seed"), amendment).json()["code"] == "archived"
    assert [api.get(f"/api/v1/engagements{query}").json()["count"] for query in ("", "?archived=true")] == [0, 1]
    assert api.post(api_path(project, "/restore")).json()["state"] == "active"
    assert api.post(api_path(project, "/seed"), amendment).status_code == 200
    assert list(verify(project)) == []


def test_archiving_is_no_way_round_finalising(olga):
    api = api_as(olga)
    path = "/api/v1/engagements/" + api.post("/api/v1/engagements", {"name": "Idea", "candidate": True}).json()["id"]
    api.post(f"{path}/archive")
    assert api.post(f"{path}/restore").json()["state"] == "candidate"


@pytest.mark.parametrize("tail", ["/rename", "/archive", "/leave"])
def test_your_space_cannot_be_renamed_archived_or_left(olga, tail):
    assert api_as(olga).post(api_path(olga.space, tail), {"name": "Shared"}).json()["code"] == "personal"


def test_the_list_shows_only_mine_and_costs_the_same_for_many(project, olga, otto, django_assert_num_queries):
    assert "Harbour Festival" not in signed_in(otto).get("/projects").text
    browser = signed_in(olga)
    with CaptureQueriesContext(connection) as few:
        browser.get("/projects")
    expected = len(few)
    for number in range(6):
        more = create_engagement(name=f"Project {number}", actor=acting(olga))
        set_tags(engagement=more, actor=acting(olga), names=["client"])
    with django_assert_num_queries(expected):
        assert "Project 5" in browser.get("/projects").text
