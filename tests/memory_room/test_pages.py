import html
import re

import pytest
from django.urls import reverse

from rooms.memory.actions import NewNote, revise_note
from rooms.memory.models import Assertion, How
from rooms.memory.selectors import held_versions, standing_versions, tally_of
from tests.support import acting, hold, save, signed_in

HTMX = {"HX-Request": "true"}
MARKUP = '<script>alert("x")</script> & <b>bold</b>'


@pytest.fixture
def web(olga):
    return signed_in(olga)


def room(project, query=""):
    return reverse("memory:room", args=[project.id]) + query


def on(version, name):
    return reverse(f"memory:{name}", args=[version.engagement_id, version.assertion_id])


def saved_texts(project):
    return [version.content for version in standing_versions(project)]


def shown_items(page):
    return re.findall(r'name="item" value="([^"]+)"', page.text)


def test_add_holds_and_add_and_save_makes_two_events(web, project):
    path, before = reverse("memory:add", args=[project.id]), project.position
    assert "Confirm" in web.post(path, {"content": "Only held"}).text
    assert "Saved" in web.post(path, {"content": "At once", "save": "on", "normative_force": "required"}).text
    project.refresh_from_db()
    assert project.position == before + 3
    assert [(each.content, each.normative_force) for each in standing_versions(project)] == [("At once", "required")]


def test_a_domain_expert_adds_but_sees_no_decision_and_can_make_none(project, olga, dana):
    (note,) = hold(project, olga, "Waiting")
    web = signed_in(dana)
    page = web.get(room(project)).text
    assert on(note, "confirm") not in page and "Add and save" not in page and on(note, "edit") not in page
    assert web.post(on(note, "confirm"), {"version": 1}).status_code == 403
    assert web.post(reverse("memory:add", args=[project.id]), {"content": "Mine", "save": "on"}).status_code == 403
    assert Assertion.objects.count() == 1


@pytest.mark.parametrize(("content", "cause"), [(" ", "empty"), ("a\x00b", "NUL"), ("x" * 20_001, "20,001")], ids=len)
def test_bad_text_is_refused_with_its_cause(web, project, content, cause):
    refused = web.post(reverse("memory:add", args=[project.id]), {"content": content}, headers=HTMX)
    assert (refused.status_code, cause in refused.text) == (400, True)


def test_a_card_that_has_gone_stale_decides_nothing(web, project, olga, carl):
    (note,) = hold(project, olga, "Seats 90")
    signed_in(carl).post(on(note, "edit"), {"version": 1, "content": "Seats 120"})
    refused = web.post(on(note, "confirm"), {"version": 1}, headers=HTMX)
    assert (refused.status_code, "version 2" in refused.text, saved_texts(project)) == (409, True, [])


def test_bulk_confirm_takes_exactly_the_notes_that_were_shown(web, project, olga):
    hold(project, olga, "Seen one", "Seen two")
    items = shown_items(web.get(room(project)))
    hold(project, olga, "Arrived later")
    web.post(reverse("memory:confirm_shown", args=[project.id]), {"item": items})
    assert saved_texts(project) == ["Seen one", "Seen two"]


def test_deciding_on_one_page_does_not_skip_notes_on_the_next(web, project, olga):
    hold(project, olga, *(f"Note {n}" for n in range(70)))
    first = web.get(room(project))
    web.post(reverse("memory:dismiss_shown", args=[project.id]), {"item": shown_items(first)})
    second = web.get(first.context["page"].next_url)
    assert len(shown_items(second)) == tally_of(project).held == 20


def test_an_edit_of_a_saved_note_shows_what_it_changes(web, project, olga):
    (note,) = save(project, olga, "Launch is in March")
    card = web.post(on(note, "edit"), {"version": 1, "content": "Launch is in June"}).text
    assert "<del>March</del><ins>June</ins>" in card
    assert saved_texts(project) == ["Launch is in March"]
    web.post(on(note, "edit"), {"version": 2, "content": "Launch is in July", "save": "on"})
    assert saved_texts(project) == ["Launch is in July"]
    assert "Launch is in March" in web.get(room(project, "?show=corrections")).text


def test_withdrawing_needs_a_reason_and_is_listed_apart_from_dismissing(web, project, olga):
    (wrong,), (noise,) = save(project, olga, "Was a fact"), hold(project, olga, "Never a fact")
    assert web.post(on(wrong, "withdraw"), {"version": 1}).status_code == 400
    web.post(on(wrong, "withdraw"), {"version": 1, "rationale": "Plans changed"})
    web.post(on(noise, "dismiss"), {"version": 1})
    corrections, dismissed = (web.get(room(project, f"?show={name}")).text for name in ("corrections", "dismissed"))
    assert "Was a fact" in corrections and "Plans changed" in corrections and "Never a fact" not in corrections
    assert "Never a fact" in dismissed and "Was a fact" not in dismissed


def test_the_note_page_names_everyone_in_their_role(web, project, carl, dana):
    (note,) = hold(project, dana, "Seats 90")
    signed_in(carl).post(on(note, "edit"), {"version": 1, "content": "Seats 120"})
    web.post(on(note, "confirm"), {"version": 2})
    page = web.get(reverse("memory:number", args=[project.id, 1]), follow=True).text
    assert re.findall(r"<strong>(\w+)</strong> by (\w+)", page) == [
        ("Confirmed", "Olga"),
        ("Revised", "Carl"),
        ("Added", "Dana"),
    ]


def test_text_stays_text_on_every_page(web, project, olga):
    (note,) = save(project, olga, NewNote(MARKUP, heading=[MARKUP], locator=MARKUP), source=MARKUP)
    revise_note(
        engagement=project, actor=acting(olga), assertion=note.assertion, version=1, content=MARKUP * 2, how=How.TYPED
    )
    source = reverse("memory:source", args=[project.id, note.assertion.source_id])
    lists = [room(project, f"?show={name}") for name in ("held", "saved", "sources", "changes")]
    for path in [
        *lists,
        source,
        f"{source}?show=saved",
        *(on(note, name) for name in ("note", "card", "edit", "move")),
    ]:
        page = web.get(path).text
        assert html.escape(MARKUP) in page and "<script>alert" not in page and "<b>" not in page, path


@pytest.mark.parametrize("show", ["held", "saved", "due", "corrections", "dismissed", "sources", "changes"])
def test_an_empty_list_says_so(web, project, show):
    assert 'class="empty"' in web.get(room(project, f"?show={show}")).text


def test_your_space_is_a_memory_room_for_its_owner_alone(web, olga, otto):
    (note,) = hold(olga.space, olga, "I park on level 8")
    assert "Only you can see it" in web.get(room(olga.space)).text
    stranger = signed_in(otto)
    assert {stranger.get(path).status_code for path in (room(olga.space), on(note, "note"), on(note, "card"))} == {404}
    asked = stranger.get(reverse("memory:choices", args=[otto.space.id]), {"v": note.id})
    assert str(note.assertion_id) not in asked.text
    assert held_versions(olga.space).count() == 1
