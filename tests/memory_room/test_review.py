"""Whole sources and sections, moving a note, and the internal mark."""

import pytest
from django.urls import reverse

from loomworks.accounts.actors import as_companion
from loomworks.errors import Conflict, Forbidden, Invalid, NotFound
from rooms.memory.actions import NewNote, revise_note
from rooms.memory.decisions import marking
from rooms.memory.models import Assertion, How, Source
from rooms.memory.room import decisions
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.verify import verify
from tests.support import acting, api_as, api_path, hold, outside_agent, save, signed_in


@pytest.fixture
def guide(project, olga):
    parts = [("Gates", "Gates open at nine"), ("Gates", "Bags are searched"), ("Food", "Stalls close at ten")]
    return hold(project, olga, *(NewNote(text, heading=[heading]) for heading, text in parts), source="guide.md")


def texts(versions):
    return [version.content for version in versions]


def edit(note, person, content):
    return revise_note(
        engagement=note.engagement,
        actor=acting(person),
        assertion=note.assertion,
        version=1,
        content=content,
        how=How.TYPED,
    )


def move(note, person, target):
    return decisions.move_note(
        engagement=note.engagement, actor=acting(person), assertion_id=note.assertion_id, version=1, target_id=target.id
    )


def test_a_source_is_shown_by_section_beside_its_own_words(project, olga, guide):
    edit(guide[0], olga, "Gates open at 09:00")
    page = signed_in(olga).get(reverse("memory:source", args=[project.id, guide[0].assertion.source_id]))
    gates, food = page.context["sections"]
    assert (gates.heading, food.heading) == (["Gates"], ["Food"])
    assert [passage.text for passage in gates.passages] == ["Gates open at nine", "Bags are searched"]
    assert [card.version.content for card in gates.cards] == ["Gates open at 09:00", "Bags are searched"]


def test_confirming_a_source_leaves_what_changed_since_it_was_seen(project, olga, carl, guide, monkeypatch):
    monkeypatch.setattr(decisions, "BATCH_LIMIT", 1)
    api = api_as(olga)
    (source,) = api.get(api_path(project, "/sources")).json()["results"]
    edit(guide[1], carl, "Bags are not searched")
    hold(project, carl, "Added later", source="guide.md")
    done = api.post(api_path(project, f"/sources/{source['id']}/commit"), {"position": source["position"]})
    assert done.json() == {"count": 2}
    assert texts(held_versions(project)) == ["Bags are not searched", "Added later"]


def test_one_section_can_be_dismissed(project, olga, guide):
    path = api_path(project, f"/sources/{guide[0].assertion.source_id}/discard")
    assert api_as(olga).post(path, {"position": project.position + 1}).status_code == 409
    api_as(olga).post(path, {"position": project.position, "heading": ["Gates"]})
    assert texts(held_versions(project)) == ["Stalls close at ten"]


def test_a_moved_note_is_held_there_dismissed_here_and_moves_once(project, olga, dana):
    (note,) = hold(project, dana, NewNote("Olga likes window seats", internal=True))
    moved = move(note, olga, olga.space)
    assert (moved.state, moved.content, moved.assertion.locator) == ("held", note.content, "first added by Dana")
    assert moved.assertion.internal
    assert move(note, olga, olga.space) == moved
    assert (held_versions(project).count(), held_versions(olga.space).count()) == (0, 1)
    assert [*verify(project), *verify(olga.space)] == []


def test_a_refused_move_changes_neither_project(project, olga, dana, otto):
    (held,), (saved,) = hold(project, olga, "Held"), save(project, olga, "Saved")
    edit(saved, olga, "Saved, revised")
    for refusal, note, person, target in [
        (NotFound, held, olga, otto.space),
        (Forbidden, held, dana, dana.space),
        (Invalid, held, olga, project),
        (Conflict, saved, olga, olga.space),
    ]:
        with pytest.raises(refusal):
            move(note, person, target)
    assert Assertion.objects.count() == held_versions(project).count() == 2


def test_a_note_is_internal_by_its_own_mark_or_its_sources(project, olga):
    (inner,), (loose,) = save(project, olga, "Margin is thin", source="costs"), save(project, olga, "Fee is high")
    web = signed_in(olga)
    web.post(reverse("memory:source_internal", args=[project.id, inner.assertion.source_id]), {"internal": "on"})
    web.post(reverse("memory:internal", args=[project.id, loose.assertion_id]), {"internal": "on"})
    assert [each.assertion.is_internal for each in standing_versions(project)] == [True, True]
    api_as(olga).post(api_path(project, f"/sources/{inner.assertion.source_id}/internal"), {"internal": False})
    assert [each.assertion.is_internal for each in standing_versions(project)] == [False, True]
    assert list(verify(project)) == []


def test_only_a_person_marks(project, olga, guide):
    for actor in (as_companion(olga), outside_agent(project, olga)):
        with pytest.raises(Forbidden):
            marking.mark_note(engagement=project, actor=actor, assertion_id=guide[0].assertion_id, internal=True)


@pytest.mark.parametrize(
    ("model", "change"),
    [(Assertion, {"internal": True}), (Source, {"internal": True}), (Assertion, {"review_by": "2030-01-01"})],
)
def test_verify_notices_a_mark_that_no_event_made(project, guide, model, change):
    model.objects.update(**change)
    assert next(iter(change)) in next(verify(project)).detail
