from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from delegation.digest.models import CalendarFeed
from loomworks.accounts.models import Person
from loomworks.engagements.models import Membership
from loomworks.web.logs import JsonFormatter
from rooms.memory.decisions.marking import mark_note
from rooms.memory.readings.decisions.entries import close_entry
from rooms.memory.registers.selectors import my_actions
from tests.registers.making import minutes
from tests.support import acting, api_as, correct, run_jobs, signed_in

DAY = timezone.localdate() + timedelta(days=5)
GATE = f"Carl to fix the gate; the lock, too (C:\\New) by {DAY:%d %B %Y}."


def events(url):
    return Calendar.from_ical(Client().get(url).content).events


@pytest.fixture
def note(project, olga, carl):
    minutes(project, olga, "2021-03-05", Actions=["Carl to pay the rent by Friday."])
    others = ["Carl to think it over.", f"Olga to book the hall by {DAY:%d %B %Y}."]
    return minutes(project, olga, timezone.localdate(), Actions=[GATE, *others])[0]


@pytest.fixture
def url(carl, note):
    return api_as(carl).post("/api/v1/me/calendar").json()["url"]


def test_an_action_keeps_its_uid_until_it_is_done(project, olga, carl, note, url):
    (event,) = events(url)
    assert (event["summary"], event.start, event.end) == (GATE, DAY, DAY + timedelta(days=1))
    correct(note, olga, GATE.replace("gate", "front gate"))
    run_jobs("read_notes")
    (edited,) = events(url)
    assert edited.uid == event.uid and "front gate" in edited["summary"]
    mark_note(engagement=project, actor=acting(olga), assertion_id=note.assertion_id, internal=True)
    assert len(events(url)) == 1 and b"gate" not in Client().get(url).content
    close_entry(engagement=project, actor=acting(carl), entry_id=my_actions(carl)[0].id)
    assert events(url) == []


def test_it_stops_with_their_access(project, carl, url):
    Membership.objects.filter(person=carl, engagement=project).update(ended_at=timezone.now())
    assert events(url) == []
    Person.objects.filter(id=carl.id).update(is_active=False)
    assert Client().get(url).status_code == 404


def test_the_address_is_secret_and_can_be_renewed_or_ended(carl, url, caplog):
    secret, page = url.rpartition("/")[2].removesuffix(".ics"), signed_in(carl)
    assert secret not in str(CalendarFeed.objects.values()[0]) + page.get("/settings/digest").text
    assert api_as(carl, can_decide=False).post("/api/v1/me/calendar").status_code == 403
    with caplog.at_level("INFO", "loomworks"):
        assert events(url)
        renewed = page.post("/settings/calendar/renew").context["address"]
        assert Client().get(url).status_code == 404 and events(renewed)
    logged = "".join(map(JsonFormatter().format, caplog.records))
    assert "calendar/<str:token>.ics" in logged and secret not in logged
    page.post("/settings/calendar/end")
    assert Client().get(renewed).status_code == 404
