from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone

from delegation.digest.jobs import queue_due_digests
from delegation.digest.models import Subscription
from loomworks.accounts.models import Person
from loomworks.engagements.models import Membership
from loomworks.mail.models import Letter
from rooms.memory.actions import NewNote
from tests.registers.making import minutes
from tests.support import api_as, api_path, at_once, hold, run_jobs, save, signed_in

HALL = "We agreed to hire the hall."


def choose(person, **choice):
    Person.objects.filter(id=person.id).update(email=f"{person.username}@example.org")
    person.refresh_from_db()
    return api_as(person).patch("/api/v1/me/digest", choice, "application/json")


def due_at(person):
    return Subscription.objects.get(person=person).due_at


@pytest.fixture
def clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


@pytest.fixture
def morning(smtp, clock):
    """Sweeps at a person's next digest, and gives what was delivered."""

    def come(person, late=timedelta()):
        clock(due_at(person) + late)
        queue_due_digests()
        queue_due_digests()
        return smtp.deliver()

    return come


def test_it_is_sent_once_with_the_news_and_not_when_there_is_none(project, olga, carl, morning):
    choose(olga, frequency="daily")
    assert morning(olga) == []
    words = "We agreed to hire <b>the hall</b> & the {{ tent }}."
    minutes(project, carl, timezone.localdate(), Decisions=[words])
    (mail,) = morning(olga)
    assert (mail["To"], mail["Subject"]) == ("olga@example.org", "Loomworks: 1 new decision")
    assert words in mail.get_body(["plain"]).get_content()
    assert "&lt;b&gt;the hall&lt;/b&gt; &amp; the {{ tent }}" in mail.get_body(["html"]).get_content()
    assert morning(olga) == []


def test_missed_mornings_are_caught_up_once(project, olga, carl, smtp, morning):
    choose(olga, frequency="daily")
    hold(project, carl, "The gate is green.")
    first = due_at(olga)
    assert len(morning(olga, late=timedelta(days=3, minutes=-10))) == 1
    assert due_at(olga) == first + timedelta(days=4)
    smtp.reply = "451 Not now"
    assert morning(olga) == morning(olga) == []
    assert "is delayed" in signed_in(olga).get("/settings/digest").text
    smtp.reply = None
    assert len(morning(olga)) == 1


def test_it_keeps_to_the_persons_own_clock(olga, clock, morning):
    Person.objects.filter(id=olga.id).update(time_zone="America/New_York")
    clock(datetime(2027, 3, 13, 0, 0, tzinfo=UTC))
    choose(olga, frequency="daily", hour=7)
    assert due_at(olga) == datetime(2027, 3, 13, 12, tzinfo=UTC)
    morning(olga)
    assert due_at(olga) == datetime(2027, 3, 14, 11, tzinfo=UTC)  # The clocks went forward.
    morning(olga)
    choose(olga, hour=9)
    assert due_at(olga) == datetime(2027, 3, 15, 13, tzinfo=UTC)  # Not a second one today.
    choose(olga, frequency="weekly", weekday=4)
    Person.objects.filter(id=olga.id).update(time_zone="Asia/Kolkata")
    queue_due_digests()
    assert due_at(olga) == datetime(2027, 3, 19, 3, 30, tzinfo=UTC)


@pytest.mark.slow
def test_sweeps_at_once_queue_one(transactional_db, olga, smtp):
    choose(olga, frequency="daily")
    Subscription.objects.update(due_at=timezone.now())
    assert at_once(*[queue_due_digests] * 4) == [None] * 4
    assert Letter.objects.count() == 1


@pytest.mark.parametrize("meanwhile", ["removed", "erased", "closed", "unsubscribed"])
def test_it_holds_what_they_may_see_when_it_goes(project, olga, carl, smtp, clock, meanwhile):
    choose(carl, frequency="daily")
    (note,) = minutes(project, olga, timezone.localdate(), Decisions=[HALL])
    assert HALL in api_as(carl).get("/api/v1/me/digest/preview").json()["text"]
    clock(due_at(carl))
    queue_due_digests()
    if meanwhile == "removed":
        Membership.objects.filter(person=carl, engagement=project).update(ended_at=timezone.now())
    elif meanwhile == "erased":
        said = {"reason": "Asked.", "confirmation": f"erase #{note.display_number}"}
        erased = api_as(olga).post(api_path(project, f"/assertions/{note.assertion_id}/erase"), said)
        assert erased.status_code < 300, erased.text
    elif meanwhile == "closed":
        Person.objects.filter(id=carl.id).update(is_active=False)
    else:
        choose(carl, frequency="never")
    assert smtp.deliver() == [] and Letter.objects.get().state == Letter.State.NEEDLESS


def test_nothing_personal_or_private_is_in_it(project, olga, smtp):
    choose(olga, frequency="daily")
    save(olga.space, olga, f"ACTION: Olga to see the doctor by {timezone.localdate():%d %B %Y}.")
    hold(olga.space, olga, "I parked on level 8.")
    api = api_as(olga)
    hold(project, olga, NewNote("The gate is green.", private=True))
    run_jobs("read_notes")
    home = api.get("/api/v1/me/home").json()
    assert (home["inbox_count"], home["actions"]["due_soon"]) == (2, 1)
    assert api.get("/api/v1/me/digest/preview").json()["is_empty"]
    assert api.post("/api/v1/me/digest/send").json() == {"queued": False}


def test_one_click_unsubscribes_and_a_scanner_does_not(project, olga, carl, morning):
    choose(olga, frequency="weekly")
    hold(project, carl, "The gate is green.")
    (mail,) = morning(olga)
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    url, stranger = mail["List-Unsubscribe"].strip(" <>"), Client(enforce_csrf_checks=True)
    assert f"<{url}>".encode() in mail.raw and url.startswith("http://testserver/")
    assert stranger.get(url).status_code == stranger.head(url).status_code == 200
    assert stranger.post(url.replace(olga.id.hex, carl.id.hex)).status_code == 404
    assert due_at(olga)
    assert "You are unsubscribed" in stranger.post(url, {"List-Unsubscribe": "One-Click"}).text
    assert due_at(olga) is None


def test_a_sample_leaves_the_news_for_the_next_digest(project, olga, carl, smtp, morning, clock):
    Person.objects.filter(id=olga.id).update(email="")
    assert api_as(olga).post("/api/v1/me/digest/send").json()["code"] == "no_address"
    choose(olga, frequency="daily")
    soon, far = (
        f"Olga to fix {what} by {timezone.localdate() + timedelta(days=days):%d %B %Y}."
        for what, days in (("the gate", 1), ("a roof", 9))
    )
    minutes(project, carl, timezone.localdate(), Decisions=[HALL], Actions=[soon, far])
    page = signed_in(olga)
    preview = page.get("/settings/digest/preview").getvalue().decode()
    assert soon in preview and far not in preview
    clock(timezone.now() + timedelta(seconds=30))
    assert [page.post("/settings/digest/send").status_code for _ in range(2)] == [302, 429]
    for (mail,) in (smtp.deliver(), morning(olga)):
        assert HALL in mail.get_body(["plain"]).get_content()
