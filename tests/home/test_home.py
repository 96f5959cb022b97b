from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from delegation.home import news, visits
from loomworks.engagements.models import Designation, Membership
from loomworks.teams.creation import create_engagement, start_membership
from rooms.memory.decisions.marking import mark_note
from tests.registers.making import entry_texts, minutes
from tests.rendering.producing import produce
from tests.support import acting, api_as, correct, hold, run_jobs, save, signed_in

HALL, BAND = "We agreed to hire the hall.", "We agreed to book the band."


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


def home(person, **query):
    return api_as(person).get("/api/v1/me/home", query).json()


def decided(person, **query):
    return [each["text"] for each in home(person, **query)["decisions"]]


@pytest.fixture
def later(monkeypatch):
    def move_on(**by):
        moment = timezone.now() + timedelta(**by)
        monkeypatch.setattr(visits.timezone, "now", lambda: moment)

    return move_on


def test_news_survives_a_reload_and_a_second_tab_and_ends_with_the_visit(project, olga, carl, later):
    minutes(project, carl, days_ago(1), Decisions=[HALL])
    tab = signed_in(olga)
    assert [entry_texts(client.get("/")) for client in (tab, tab, signed_in(olga))] == [[HALL]] * 3
    assert entry_texts(signed_in(carl).get("/")) == []
    later(minutes=20)
    assert entry_texts(tab.get("/")) == [HALL]
    minutes(project, carl, days_ago(0), Decisions=[BAND])
    tab.get("/", headers={"HX-Request": "true"})
    later(minutes=40)
    assert entry_texts(tab.get("/")) == entry_texts(tab.get("/")) == [BAND]


def test_marking_as_seen_keeps_what_came_after_the_page(project, olga, carl):
    minutes(project, carl, days_ago(1), Decisions=[HALL])
    mark = signed_in(olga).get("/").context["mark"]
    minutes(project, carl, days_ago(0), Decisions=[BAND])
    assert api_as(carl).post("/api/v1/me/home/seen", {"mark": mark}).status_code == 400
    assert signed_in(olga).post("/home/seen", {"mark": mark}).status_code == 302
    assert decided(olga) == [BAND]
    assert decided(olga, since="0001-01-02T00:00:00Z") == [BAND, HALL]


def test_a_decision_that_is_read_after_a_visit_is_still_news(project, olga, carl):
    save(project, carl, "Decision: we hire the hall.")
    first = home(olga)
    assert first["is_reading"] and not first["decisions"]
    api_as(olga).post("/api/v1/me/home/seen", {"mark": first["mark"]})
    run_jobs("read_notes")
    assert len(decided(olga)) == 1


def test_old_minutes_are_summed_up(project, olga, carl, monkeypatch):
    for year in (2021, 2022, 2023):
        minutes(project, carl, f"{year}-03-05", Decisions=[HALL, BAND], Actions=["Olga to pay the rent by Friday."])
    due = f"Olga to fix the gate by {days_ago(2):%d %B %Y}."
    minutes(project, carl, days_ago(9), Decisions=["We agreed to move the fair."], Actions=[due])
    found = home(olga)
    assert [found["actions"][count] for count in ("overdue", "current", "earlier")] == [1, 1, "3"]
    page = signed_in(olga).get("/")
    assert entry_texts(page) == [due, "We agreed to move the fair."]
    assert "11 notes" in page.text and "1 new decision and 6 earlier decisions" in page.text
    monkeypatch.setattr(news, "NOTES_COUNTED", 4)
    assert "Over 4 notes" in signed_in(olga).get("/").text


def test_news_is_only_from_while_one_is_a_member(project, olga, carl, otto):
    minutes(project, olga, days_ago(2), Decisions=[HALL])
    with transaction.atomic():
        start_membership(engagement=project, person=otto, designation=Designation.DOMAIN_EXPERT, actor=acting(otto))
    minutes(project, olga, days_ago(1), Decisions=[BAND])
    hold(project, olga, "Decision: this one is only held.")
    Membership.objects.filter(person=carl, engagement=project).update(ended_at=timezone.now())
    assert (decided(otto), decided(carl), home(carl)["projects"]) == ([BAND], [], [])


@pytest.mark.parametrize("change", ["correct", "mark"])
def test_a_document_that_somebody_else_put_out_of_date_is_news(project, olga, carl, change):
    (note,) = save(project, olga, "The venue is Hall B.")
    artifact = produce(project, olga)
    if change == "correct":
        correct(note, carl, "The venue is Hall C.")
    else:
        mark_note(engagement=project, actor=acting(carl), assertion_id=note.assertion_id, internal=True)
    run_jobs("read_notes")
    told, doer = home(olga), home(carl)
    assert [each["id"] for each in told["out_of_date"]] == [str(artifact.id)] and not told["waiting"]
    assert not doer["out_of_date"] and [each["item_kind"] for each in doer["waiting"]] == ["artifact"]
    assert "Gone out of date" in signed_in(olga).get("/").text


def test_an_empty_home_says_what_to_do_next(project, olga, otto):
    assert "Start with a project" in signed_in(otto).get("/").text
    assert "Add your minutes" in signed_in(olga).get("/").text
    hold(project, olga, "One.", "Two.")
    page = signed_in(olga).get("/").text
    assert "Add your minutes" not in page and "2 held notes" in page


def test_home_asks_about_a_name_that_may_be_ones_own(project, olga, carl):
    minutes(project, carl, days_ago(1), Actions=["Olga Petrova to fix the gate.", "Ben to pay the rent."])
    assert [each["name"] for each in home(olga)["names_in_doubt"]] == ["Olga Petrova"]
    assert "Are you “Olga Petrova”?" in signed_in(olga).get("/").text


def test_the_queries_do_not_grow_with_the_projects(olga, carl):
    def queries():
        project = create_engagement(name=str(uuid4()), actor=acting(olga))
        with transaction.atomic():
            start_membership(engagement=project, person=carl, designation=Designation.CONTRIBUTOR, actor=acting(carl))
        minutes(project, carl, days_ago(1), Decisions=[HALL], Actions=["Olga to fix the gate."])
        client = api_as(olga)
        with CaptureQueriesContext(connection) as made:
            client.get("/api/v1/me/home")
        return len(made)

    assert queries() == queries() == queries()
