import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from delegation.agents.mcp.registers import list_register, read_timeline
from loomworks.record.access import access_engagement
from rooms.memory.decisions.marking import mark_note
from rooms.memory.models import Assertion
from rooms.memory.readings.decisions.entries import decline_suggestion
from rooms.memory.readings.models import Entry, Suggestion
from rooms.memory.readings.selectors import entries
from rooms.memory.selectors import standing_versions
from tests.registers.making import entry_texts, minutes
from tests.support import acting, api_as, api_path, hold, run_jobs, signed_in

HIRE, PAINT = "We agreed to hire the hall.", "We agreed to paint the <b>doors</b>."
ACCEPT, REJECT = "The board accepted RFC 12.", "The board rejected RFC 12."
SEND, BOOK = "Ben to send the contract by 8 March 2024.", "Dana to book the band."


@pytest.fixture
def web(olga):
    return signed_in(olga)


@pytest.fixture
def meetings(project, olga, dana):
    minutes(project, olga, "2024-05-07", Decisions=[REJECT])
    minutes(project, olga, "2024-03-05", Decisions=[HIRE, PAINT, ACCEPT], Actions=[SEND, BOOK])


def url(name, project, *more):
    return reverse(f"registers:{name}", args=[project.id, *more])


def entry(project, text):
    return next(each for each in Entry.objects.filter(engagement=project) if each.text == text)


def change(web, project, text, **changes):
    return web.post(url("change", project, entry(project, text).id), changes)


def test_decisions_are_by_day_searchable_and_show_what_came_later(web, project, olga, meetings):
    hold(project, olga, "We decided to sell the van.")
    run_jobs("read_notes")
    page = web.get(url("decision", project))
    assert entry_texts(page) == [REJECT, HIRE, PAINT, ACCEPT]
    assert page.text.count("Reversed?") == 1
    decline_suggestion(engagement=project, actor=acting(olga), suggestion_id=Suggestion.objects.get().id)
    assert web.get(url("decision", project)).text.count("Later, 7 May 2024") == 1
    assert "<b>doors" not in page.text
    for query, found in {"q=hiring hal": [HIRE], "q=rfc 1": [], "q=rfc 12&since=2024-04-01": [REJECT]}.items():
        assert entry_texts(web.get(f"{url('decision', project)}?{query}")) == found
        listed = api_as(olga).get(api_path(project, f"/register/search?kind=decision&{query}")).json()
        assert [each["text"] for each in listed["results"]] == found
    assert web.get(url("decision", project), {"show": "overdue"}).status_code == 400


def test_an_action_is_closed_reassigned_and_redated_in_place(web, project, olga, meetings):
    def shown(**query):
        return entry_texts(web.get(url("action", project), query))

    assert (shown(), shown(show="overdue"), shown(owner="Ben")) == ([SEND, BOOK], [SEND], [SEND])
    for part in ("row", "edit", "owner", "due"):
        assert web.get(url(part, project, entry(project, SEND).id)).status_code == 200
    change(web, project, SEND, due_on="2999-01-01")
    change(web, project, SEND, owner_id=olga.id)
    assert (shown(show="overdue"), shown(owner="me"), shown(by="owner")) == ([], [SEND], [BOOK, SEND])
    assert 'aria-checked="true"' in change(web, project, SEND, state="done").text
    assert (shown(), shown(show="done")) == ([BOOK], [SEND])
    assert str(entry(project, SEND).due_on) == "2999-01-01"


def test_those_shown_are_closed_together_or_not_at_all(web, project, olga, meetings):
    send, book, hire = (entry(project, text).id for text in (SEND, BOOK, HIRE))
    refused = api_as(olga).post(api_path(project, "/register/close"), {"ids": [send, hire], "state": "done"})
    assert (refused.status_code, entry(project, SEND).state) == (400, "open")
    change(web, project, BOOK, state="done")
    web.post(url("close_shown", project), {"ids": [send, book], "state": "dropped"})
    assert [entry(project, text).state for text in (SEND, BOOK)] == ["dropped", "done"]


def test_a_domain_expert_closes_only_their_own_action(project, dana, meetings):
    assert change(signed_in(dana), project, SEND, state="done").status_code == 403
    assert change(signed_in(dana), project, BOOK, state="done").status_code == 200


def test_a_reading_is_corrected_removed_restored_and_added(web, project, olga, meetings):
    later = entry(project, REJECT).display_number
    assert f"note #{later}" in change(web, project, ACCEPT, state="superseded", ended_by=later).text
    assert "no note #99" in change(web, project, HIRE, state="superseded", ended_by=99).text
    change(web, project, HIRE, kind="action", outcome="agreed", state="standing")
    assert HIRE in entry_texts(web.get(url("action", project)))
    change(web, project, PAINT, state="struck")
    assert entry_texts(web.get(url("decision", project), {"show": "struck"})) == [PAINT]
    change(web, project, PAINT, state="")
    assert PAINT in entry_texts(web.get(url("decision", project)))
    note = entry(project, BOOK).version.assertion_id
    web.post(url("add", project, note), {"kind": "risk", "version": 1, "words": "the band"})
    assert entry_texts(web.get(reverse("memory:note", args=[project.id, note]))) == [BOOK, "the band"]


@pytest.mark.parametrize(("answer", "state"), [("accept", "done"), ("decline", "open")])
def test_a_suggestion_waits_for_a_person(web, project, meetings, answer, state):
    later = {"later": entry(project, REJECT).version, "start": 0, "end": 9}
    made = Suggestion.objects.create(engagement=project, entry=entry(project, SEND), effect="finishes", **later)
    page = web.get(url("action", project) + "?suggested")
    assert entry_texts(page) == [SEND] and url(answer, project, made.id) in page.text
    assert "Done?" not in web.post(url(answer, project, made.id)).text
    assert entry(project, SEND).state == state


def test_old_minutes_put_nothing_on_home_or_in_the_inbox(project, olga, dana, meetings):
    recent = "Dana to order the flowers."
    minutes(project, olga, timezone.localdate() - timedelta(days=7), Actions=[recent, "Ben to fix the gate."])
    for name in ("home:page", "inbox:list", "registers:mine"):
        assert entry_texts(signed_in(dana).get(reverse(name))) == [recent]
    assert entry_texts(signed_in(dana).get(reverse("registers:mine"), {"show": "earlier"})) == [BOOK]
    assert [each["text"] for each in api_as(dana).get("/api/v1/me/actions").json()["results"]] == [recent]
    assert entry_texts(signed_in(olga).get(reverse("home:page"))) == []


def test_every_door_marks_internal_entries_and_csv_keeps_text_as_text(web, project, olga, meetings):
    note = entry(project, SEND).version.assertion_id
    mark_note(engagement=project, actor=acting(olga), assertion_id=note, internal=True)
    change(web, project, SEND, owner="=1+1")
    assert web.get(url("action", project)).text.count("Internal</span>") == 1
    table = web.get(url("action_table", project), {"q": "contract"}).getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(table))
    assert (row["said on"], row["text"], row["owner"], row["internal"]) == ("2024-03-05", SEND, "'=1+1", "yes")
    access = access_engagement(actor=acting(olga), engagement_id=project.id)
    (listed,) = list_register(access, "action", show="overdue").entries
    (moment,) = read_timeline(access, "the contract").moments
    assert {(each.text, each.said_on, each.internal) for each in (listed, moment)} == {(SEND, "2024-03-05", True)}


def test_a_person_gives_a_day_and_lists_follow_it(web, project, olga, meetings):
    def days(query):
        listed = api_as(olga).get(api_path(project, f"/assertions?{query}")).json()
        return [note["said_on"] for note in listed["results"]]

    add = reverse("memory:add", args=[project.id])
    assert web.post(add, {"content": "The gate was fixed.", "said_on": "2023-02-30"}).status_code == 400
    assert Assertion.objects.count() == 6
    web.post(add, {"content": "The gate was fixed.", "said_on": "2023-02-03", "save": "on"})
    api_as(olga).post(api_path(project, "/assertions"), {"content": "The bell rang.", "said_on": "2023-01"})
    run_jobs("read_notes")
    assert days("said_until=2023-12-31&order=said_on") == ["2023-01", "2023-02-03"]
    web.post(
        url("note_day", project, entry(project, SEND).version.assertion_id),
        {"said_on": "2024-06-01", "scope": "section"},
    )
    web.post(url("source_day", project, standing_versions(project)[0].assertion.source_id), {"said_on": "2024-07-01"})
    assert days("said_since=2024-04-01&order=-said_on") == ["2024-07-01", "2024-06-01", "2024-06-01"]
    page = web.get(reverse("memory:room", args=[project.id]), {"show": "saved", "until": "2023-12-31"})
    assert "3 February 2023" in page.text and HIRE not in page.text


def test_the_pages_make_as_many_queries_for_a_long_register(web, project, olga, meetings):
    def counts():
        with CaptureQueriesContext(connection) as queries:
            for name in ("decision", "action"):
                web.get(url(name, project))
        return len(queries)

    minutes(project, olga, "2024-06-04", Decisions=["The board accepted RFC 7."], Actions=["Ann to ring the bank."])
    few = counts()
    many = {
        "Decisions": [f"We rejected RFC {n}." for n in range(7, 30)],
        "Actions": [f"Ann to draft RFC {n}." for n in range(60)],
    }
    minutes(project, olga, "2024-07-02", **many)
    Suggestion.objects.all().delete()
    assert counts() <= few
    pages = [entry_texts(web.get(url("action", project), {"page": number})) for number in (1, 2)]
    assert sorted(pages[0] + pages[1]) == sorted(each.text for each in entries(project, "action"))


def test_an_owner_is_offered_once_and_has_their_shared_actions(web, project, olga):
    tasks = ["Clerk to book the hall.", "The Clerk will send the map.", "Clerk and Ben to order keys."]
    minutes(project, olga, "5 March 2024", Actions=[*tasks, "Ben to ring the bank."])
    page = web.get(url("action", project), {"owner": "Clerk"})
    assert (page.context["owners"], sorted(entry_texts(page))) == (["Ben", "Clerk"], sorted(tasks))
