from io import StringIO

from django.core.management import call_command

from loomworks.record.access import projects_of
from loomworks.record.models import Event
from loomworks.teams.briefs.selectors import read_brief
from rooms.example import content, decisions
from tests.rendering.reading import squeezed, text_of
from tests.support import api_as, api_path, run_jobs, signed_in

PATH = "/api/v1/engagements/example"


def test_the_example_has_registers_a_review_a_correction_and_a_pdf(olga):
    page = signed_in(olga).post("/projects/example").url
    run_jobs()
    project, api = projects_of(olga).get(), api_as(olga)
    [drop] = api.get("/operator/inbox?item_kind=drop").json()["results"]
    assert drop["url"] in signed_in(olga).get(page).text
    assert "Seems to contradict" in signed_in(olga).get(drop["url"]).text
    decisions_made = api.get(api_path(project, "/register?kind=decision")).json()["results"]
    fireworks = [each for each in decisions_made if "fireworks" in each["text"]]
    assert [each["outcome"] for each in fireworks] == ["deferred", "rejected", "accepted"]
    assert len({each["said_on"] for each in fireworks}) == 3
    assert api.get(api_path(project, "/register?kind=action&overdue=true")).json()["count"] == 1
    assert api.get("/api/v1/me/actions").json()["count"] == 1
    assert read_brief(engagement=project).findings == []

    [render] = api.get(api_path(project, "/renders")).json()["results"]
    assert (render["state"], render["out_of_date"]) == ("produced", False)
    pdf = squeezed(text_of("pdf", api.get(api_path(project, f"/renders/{render['id']}/download/pdf")).getvalue()))
    assert squeezed(content.CORRECTED[1]) in pdf
    assert not any(squeezed(gone) in pdf for gone in (content.CORRECTED[0], content.WITHDRAWN[0]))
    assert {event.responsible for event in Event.objects.filter(engagement=project)} == {olga}
    call_command("verify", stdout=StringIO())


def test_asking_again_by_any_door_gives_the_same_project(olga):
    call_command("example", "olga", stdout=StringIO())
    assert api_as(olga).post(PATH).json()["id"] == str(projects_of(olga).get().id)


def test_a_token_that_cannot_decide_gets_no_example(olga):
    assert api_as(olga, can_decide=False).post(PATH).status_code == 403
    assert not projects_of(olga).exists()


def test_a_slow_draft_is_left_for_the_person_to_confirm(olga, fake_model, monkeypatch):
    monkeypatch.setattr(decisions, "LONGEST_WAIT", 0)
    api_as(olga).post(PATH)
    [shape] = api_as(olga).get(api_path(projects_of(olga).get(), "/shapes")).json()["results"]
    assert (shape["state"], fake_model.requests) == ("producing", [])
