"""What a page that was left open learns about its cards and its place in the inbox."""

import re
from html import unescape

import pytest

from delegation.inbox.items import VERBS
from delegation.inbox.views.inbox import ITEMS_A_PAGE
from rooms.considerations.actions import add_comment
from rooms.memory.actions import revise_note
from rooms.memory.models import How
from tests.companion.scene import Scene
from tests.delegation.making import MAKERS, draft, inbox, ok, respond, snapshot
from tests.support import acting, api_as, hold, save, signed_in


def marks(client, path="/inbox"):
    return re.findall(r'data-seen="([^"]+)"', client.get(path).text)


def outdated(client, seen):
    return ok(client.post("/inbox/outdated", {"seen": seen}))


def link(html, pattern):
    return unescape(re.search(pattern, html)[1])


@pytest.mark.slow
def test_a_card_of_any_kind_loses_its_buttons_once_it_is_answered(project, olga, otto):
    save(project, olga, "The venue is Hall B.", "Doors open at six.")
    snapshot(project, olga)
    for make in MAKERS.values():
        make(project, olga)
    page, api = signed_in(olga), api_as(olga)
    seen = marks(page)
    assert {mark.partition(":")[0] for mark in seen} == set(VERBS)
    assert outdated(page, seen) == {}
    assert len(set(outdated(signed_in(otto), seen).values())) == 1  # The same few words for each.

    for kind, verbs in VERBS.items():
        for item in inbox(olga, kind):
            ok(respond(api, item, "decline" if "decline" in verbs else verbs[0]))
        redrawn = outdated(page, seen)
        assert {mark for mark in seen if mark.startswith(kind)} <= set(redrawn)
    assert "<button" not in "".join(redrawn.values())


def test_what_changed_is_not_offered_for_a_decision_unread(project, olga, carl):
    (note,), consideration = hold(project, carl, "Parking is free."), MAKERS["consideration"](project, carl)
    page = signed_in(olga)
    seen = marks(page)
    add_comment(engagement=project, actor=acting(carl), consideration_id=consideration.id, text="It may rain.")
    changed = {"assertion": note.assertion, "version": 1, "content": "Parking costs £5.", "how": How.TYPED}
    revise_note(engagement=project, actor=acting(carl), **changed)
    question, card = (outdated(page, seen)[mark] for mark in seen)
    assert "Changed since you saw it" in question and "Edited" in card and "<button" not in question + card


def test_cards_in_chat_follow_what_is_decided_in_the_inbox(project, olga):
    scene, page = Scene(project, olga), signed_in(olga)
    scene.say("For the record: parking is free")
    scene.say("You can draft specifications")
    seen = marks(page, "/companion/panel")
    assert [mark.split(":")[::2] for mark in seen] == [["note", "private"], ["grant", "held"]]
    grant, note = inbox(olga)
    ok(respond(api_as(olga), note, "send"))
    ok(respond(api_as(olga), grant, "confirm"))
    note, grant = (outdated(page, seen)[mark] for mark in seen)
    assert "Confirm" in note and "Send for review" not in note and "In force" in grant


def test_yes_and_no_go_once_the_proposal_is_answered_in_words(project, olga):
    save(project, olga, "Parking is free.")
    scene, page = Scene(project, olga), signed_in(olga)
    scene.say("Change #1 to: Parking costs £5.")
    url = link(page.get("/companion/panel").text, r'hx-get="([^"]+/proposal/open)"')
    assert page.get(url).status_code == 204
    scene.say("no")
    assert (page.get(url).status_code, page.get(url).text) == (200, "")


@pytest.mark.parametrize("mark", ["note", "note:12:held", "a:b:c:d"])
def test_a_malformed_mark_is_refused(olga, mark):
    assert signed_in(olga).post("/inbox/outdated", {"seen": mark}).status_code == 400


def test_the_pager_agrees_with_the_tabs_and_skips_nothing_after_answers(project, olga):
    hold(project, olga, *(f"Stall {number} is booked." for number in range(1, ITEMS_A_PAGE + 6)))
    page, api = signed_in(olga), api_as(olga)
    refresh = link(page.get("/inbox?kind=note").text, r'id="inbox-kinds" hx-get="([^"]+)"')
    for item in inbox(olga)[:3]:
        ok(respond(api, item, "dismiss"))
    bars = page.get(refresh).text
    assert set(re.findall(r'class="count">(\d+)<', bars)) == {link(bars, r"(\d+) in all")} == {str(ITEMS_A_PAGE + 2)}
    following = page.get(link(bars, r'href="([^"]+)" rel="next"')).text
    assert re.findall(r'"Held note (\d+)"', following) == [str(ITEMS_A_PAGE + step) for step in range(1, 6)]
    assert "Stall 30" in page.get("/inbox?skip=999").text


def test_a_draft_confirmed_in_the_inbox_is_answered_in_place(project, olga):
    save(project, olga, "The venue is Hall B.")
    snapshot(project, olga)
    shape, page = draft(project, olga), signed_in(olga)
    panel = page.get(link(page.get("/inbox").text, r'hx-get="([^"]+preview=1)"')).text
    reply = page.post(link(panel, r'hx-post="([^"]+)"'), {"version": shape["version"]}, headers={"HX-Request": "true"})
    assert "HX-Redirect" not in reply and "Confirmed" in reply.text and "Open the artifact" in reply.text
    assert inbox(olga, "draft") == []


@pytest.mark.parametrize(
    ("kind", "verb", "said"),
    [
        ("approval", "decline", "You declined the Companion’s request"),
        ("approval", "approve", "You approved the Companion’s request"),
        ("draft", "decline", "Olga declined draft D1."),
        ("draft", "confirm", "Olga confirmed draft D1."),
    ],
)
def test_a_notification_stops_asking_once_it_is_answered(project, olga, kind, verb, said):
    save(project, olga, "The venue is Hall B.")
    if kind == "draft":
        snapshot(project, olga)
    MAKERS[kind](project, olga)
    asking = olga.notifications.latest("created_at")
    ok(respond(api_as(olga), *inbox(olga, kind), verb, rationale="Agreed."))
    asking.refresh_from_db()
    assert asking.read_at and asking.message.startswith(said)
    assert "Approval needed" not in signed_in(olga).get("/notifications").text
