import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from delegation.grants.holding import hold_grants_from_message
from delegation.inbox.decisions import KINDS
from delegation.inbox.items import SECTIONS, SEND, VERBS, WORDING
from delegation.inbox.selectors import projects_needing
from loomworks.engagements.models import Membership
from loomworks.jobs.models import Job
from loomworks.record.models import Event
from loomworks.teams.creation import create_engagement
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from tests.delegation.making import MAKERS, agent_of, assert_whole, draft, inbox, make_approval, ok, respond, snapshot
from tests.support import acting, api_as, api_path, at_once, hold, save, signed_in


@pytest.fixture
def ready(project, olga):
    save(project, olga, "The venue is Hall B.", "Doors open at six.")
    snapshot(project, olga)
    return project


def test_the_tables_agree():
    assert {kind: tuple(entry.answers) for kind, entry in KINDS.items()} == VERBS | {"note": (*VERBS["note"], SEND)}
    assert set(WORDING) == {section.kind for section in SECTIONS} == set(VERBS) == set(MAKERS)


@pytest.mark.parametrize(("kind", "verb"), [(kind, verb) for kind, verbs in VERBS.items() for verb in verbs])
def test_each_verb_takes_effect_once_and_only_for_a_person_with_the_right(ready, olga, dana, otto, kind, verb):
    MAKERS[kind](ready, olga)
    (item,) = inbox(olga, kind)
    assert (item["verbs"], projects_needing(olga)) == (list(VERBS[kind]), {ready.id})
    assert signed_in(olga).get(f"/inbox?kind={kind}").text.count(item["item_id"])
    assert inbox(dana) == inbox(otto) == []

    api, refused = api_as(olga), [api_as(otto), api_as(olga, can_decide=False), agent_of(ready, olga)]
    before = Event.objects.count()
    assert [respond(each, item, verb).status_code for each in refused] == [404, 403, 403]
    assert respond(api_as(dana), item, verb).status_code >= 403
    assert respond(api, item, "frobnicate").json()["code"] == "verb_not_allowed"
    assert respond(api, item, verb, version=item["version"] + 1).json()["code"] == "stale_version"
    assert Event.objects.count() == before

    assert ok(respond(api, item, verb, rationale="Agreed."))["message"]
    after = Event.objects.count()
    assert after > before and inbox(olga, kind) == []
    assert respond(api, item, verb, rationale="Agreed.").json()["code"] == "already_answered"
    assert Event.objects.count() == after
    assert_whole(ready)


@pytest.mark.django_db(transaction=True)
def test_of_two_people_answering_at_once_one_is_refused(project, olga, carl):
    hold(project, olga, "Parking is free.")
    (item,), first, second = inbox(olga), api_as(olga), api_as(carl)
    before = Event.objects.count()
    replies = at_once(lambda: respond(first, item, "confirm"), lambda: respond(second, item, "dismiss"))
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert Event.objects.count() == before + 1


def test_a_held_grant_is_a_note_shown_with_its_terms(project, olga):
    hold_grants_from_message(actor=acting(olga), message="You can draft specs", engagement=project)
    assert "Asks you each time" in signed_in(olga).get("/inbox").text
    ok(respond(api_as(olga), *inbox(olga, "note"), "confirm"))
    assert ok(api_as(olga).get("/api/v1/grants"))["results"][0]["state"] == "in_force"


def test_a_draft_is_shown_with_its_preview_and_can_be_declined_on_the_page(ready, olga):
    shape, client = draft(ready, olga), signed_in(olga)
    assert "preview=1" in client.get("/inbox").text
    answer = {"item_kind": "draft", "verb": "decline", "version": shape["version"]}
    assert "Declined" in client.post(f"/inbox/{shape['id']}/respond", answer).text


def test_paging_runs_across_sections(ready, olga):
    make_approval(ready, olga)
    hold(olga.space, olga, "Mine", "Also mine")
    hold(ready, olga, "Ours", "Also ours")
    pages = [ok(api_as(olga).get(f"/operator/inbox?limit=2&offset={offset}")) for offset in (0, 2, 4)]
    assert [item["title"] for page in pages for item in page["results"]][1:] == [
        "Mine",
        "Also mine",
        "Ours",
        "Also ours",
    ]
    assert (pages[0]["count"], pages[2]["next"]) == (5, None)


def test_fifty_projects_cost_as_many_queries_as_one(ready, olga):
    for make in MAKERS.values():
        make(ready, olga)
    api, client = api_as(olga), signed_in(olga)

    def queries(caller, path):
        with CaptureQueriesContext(connection) as made:
            assert caller.get(path).status_code == 200
        return len(made)

    def inbox_queries():
        return [queries(api, "/operator/inbox"), queries(client, "/inbox"), queries(client, "/inbox/badge")]

    with_one, dashboard_with_one = inbox_queries(), queries(client, "/")
    for number in range(49):
        hold(create_engagement(name=f"Project {number}", actor=acting(olga)), olga, "A held note.")
    assert inbox_queries() == with_one
    assert queries(client, "/") <= dashboard_with_one


def test_the_dashboard_tells_running_failed_and_recent_apart(project, olga, otto):
    save(project, olga, "The venue is Hall B.")
    ok(api_as(olga).post(api_path(project, "/manifestations")))
    client = signed_in(olga)
    assert all(words in client.get("/").text for words in ("waiting to start", "Olga saved a note"))
    Job.objects.filter(kind="derive_manifestation").update(state=Job.State.FAILED, error="Out of thread.")
    failed = client.get("/").text
    assert "Out of thread." in failed and "waiting to start" not in failed
    assert "Start with a project" in signed_in(otto).get("/").text


def test_notifications_are_ones_own_and_go_when_one_leaves(project, olga, carl):
    for message, url in (("First", "/inbox"), ("Second", "https://other.example/")):
        notify(person=carl, engagement=project, kind=Notification.Kind.READY, message=message, url=url)
    first, second = (f"/notifications/{each.id}/open" for each in Notification.objects.order_by("message"))
    client = signed_in(carl)
    assert signed_in(olga).post(first).status_code == 404
    assert client.post(first)["Location"] == "/inbox"
    assert client.get("/notifications/badge").context["count"] == 1
    assert api_as(carl).post("/api/v1/notifications/read").status_code == 204
    assert client.get("/notifications/badge").context["count"] == 0
    assert client.post(second)["Location"] == "/notifications"
    assert "First" in client.get("/notifications").text
    Membership.objects.filter(person=carl, engagement=project).update(ended_at=timezone.now())
    assert "First" not in client.get("/notifications").text
