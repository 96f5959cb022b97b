from dataclasses import replace

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.accounts.actors import Channel, as_companion, as_person
from loomworks.errors import Conflict, Forbidden, Invalid
from loomworks.record.models import Event, Text
from rooms.manifestation import verify as snapshot_verifier
from rooms.manifestation.models import ManifestationGroup
from rooms.memory.actions import NewNote
from rooms.shaping.actions import draft_url
from rooms.shaping.decisions import declaring, editing
from rooms.shaping.decisions.confirmation import confirm_shape
from rooms.shaping.decisions.retiring import retire_shape
from rooms.shaping.models import Block, Citation, Shape, ShapeType, Shaping
from rooms.shaping.selectors import blocks_of, gaps_of, pending_shapes, shapes_using
from rooms.shaping.selectors.offers import set_aside_in
from rooms.shaping.summary import summary
from rooms.shaping.verify import verify
from tests.archive.erasing import erase_note
from tests.shaping.drafting import confirm, draft, fresh, revise, seen, texts
from tests.support import acting, api_as, api_path, correct, outside_agent, save, signed_in

FACTS = ("The stage seats 400 people.", "The bar is <b>in</b> the shed.", "Gates close at ten.")


@pytest.fixture
def notes(project, olga):
    return save(project, olga, *FACTS)


@pytest.fixture
def shape(project, olga, notes):
    return draft(project, olga)


def test_edits_over_the_api_are_versioned_credited_and_recorded(project, carl, shape):
    api, path = api_as(carl), api_path(project, f"/shapes/{shape.id}")
    heading, stage, bar, gates = blocks_of(shape)
    assert api.post(f"{path}/retitle", {"version": 1, "title": "Crew notes"}).json()["version"] == 2
    edited = api.post(f"{path}/blocks/{stage.id}", {"version": 2, "text": "400 can sit."}).json()["block"]
    assert (edited["author"], edited["notes"][0]["display_number"]) == ("Carl", 1)
    assert api.post(f"{path}/blocks", {"version": 3, "text": "Welcome.", "after": str(heading.id)}).status_code == 201
    api.post(f"{path}/blocks/{gates.id}/move", {"version": 4, "place": 2})
    api.post(f"{path}/blocks/{bar.id}/remove", {"version": 5})
    assert texts(shape)[1:] == ["Welcome.", FACTS[2], "400 can sit."]
    assert api.post(f"{path}/blocks/{bar.id}/restore", {"version": 5}).status_code == 409
    assert Event.objects.filter(kind="shape.edited", responsible=carl).count() == 5
    assert Text.objects.filter(body=FACTS[0]).count() == 2
    assert not list(verify(project))


def test_edits_are_carried_into_a_fresh_draft_where_their_notes_are_unchanged(project, olga, carl, notes, shape):
    _, stage, bar, gates = blocks_of(shape)
    editing.retitle_shape(seen(shape, carl), title="Crew notes")
    editing.edit_block(seen(shape, carl), block_id=stage.id, text="400 can sit.")
    editing.edit_block(seen(shape, carl), block_id=gates.id, text="We shut at ten.")
    editing.set_block_removed(seen(shape, carl), block_id=bar.id, removed=True)
    confirm(shape, olga)
    correct(notes[2], olga, "Gates close at nine.")
    again = draft(project, olga)
    assert (again.title, texts(again)[1:]) == ("Crew notes", ["400 can sit.", "Gates close at nine."])
    assert blocks_of(again)[1].author == carl
    assert "Carried 2 edits over from D1." in again.notice
    assert [each.edit.text for each in set_aside_in(again)] == ["We shut at ten."]


def test_a_removed_block_no_longer_uses_its_note(olga, notes, shape):
    assert list(shapes_using(notes[0].assertion_id)) == [shape]
    editing.set_block_removed(seen(shape, olga), block_id=blocks_of(shape)[1].id, removed=True)
    assert not shapes_using(notes[0].assertion_id)


def test_only_a_person_who_may_decide_edits_confirms_retires_or_declares(project, olga, dana, shape):
    others = (
        acting(dana),
        as_person(olga, Channel.API, may_decide=False),
        as_companion(olga, authority={"grant": "any"}),
        outside_agent(project, olga),
    )
    for actor in others:
        who = {"engagement": project, "actor": actor}
        for decide in (confirm_shape, retire_shape):
            with pytest.raises(Forbidden):
                decide(**who, shape_id=shape.id, version=1)
        with pytest.raises(Forbidden):
            editing.retitle_shape(replace(seen(shape, olga), actor=actor), title="Mine")
        with pytest.raises(Forbidden):
            declaring.set_shaping_hidden(**who, shaping_id=shape.shaping_id, hidden=True)
    with pytest.raises(IntegrityError), transaction.atomic():
        Shape.objects.update(state=Shape.State.CONFIRMED)


def test_confirming_names_the_version_happens_once_and_ends_editing(project, olga, shape):
    on = {"engagement": project, "actor": acting(olga), "shape_id": shape.id}
    editing.retitle_shape(seen(shape, olga), title="Changed")
    with pytest.raises(Conflict, match="version 2"):
        confirm_shape(**on, version=1)
    assert [confirm_shape(**on, version=2)[1] is None for _ in range(2)] == [False, True]
    with pytest.raises(Conflict, match="cannot be edited"):
        editing.retitle_shape(seen(shape, olga), title="Again")
    assert [retire_shape(**on, version=2, rationale="Old.").state for _ in range(2)] == ["retired"] * 2
    with pytest.raises(Conflict, match="is retired"):
        confirm_shape(**on, version=2)
    assert not list(verify(project))


def test_gaps_need_a_reason_until_a_person_fills_them(project, olga, notes):
    shape = draft(project, olga, "decision_log")
    with pytest.raises(Invalid, match="has gaps"):
        confirm(shape, olga, " ")
    editing.edit_block(seen(shape, olga), block_id=gaps_of(shape).get().id, text="Nothing needed deciding.")
    assert confirm(shape, olga, "").state == "confirmed"


def test_a_row_is_edited_by_its_cells_on_the_page(project, olga):
    save(project, olga, NewNote("Gates close at ten.", "required"))
    shape = draft(project, olga, "requirements")
    row, client = blocks_of(shape).get(kind="row"), signed_in(olga)
    assert "Statement" in client.get(reverse("shaping:block_form", args=[project.id, shape.id, row.id])).text
    url = reverse("shaping:edit_block", args=[project.id, shape.id, row.id])
    assert client.post(url, {"version": 1, "text": "No cells"}).status_code == 400
    assert client.post(url, {"version": 1, "cell": ["R-1", "Shut."], "notes": "#7"}).status_code == 400
    assert "Written by Olga" in client.post(url, {"version": 1, "cell": ["R-1", "Shut."], "notes": "#1"}).text
    assert texts(shape)[-1] == "Ref: R-1; Statement: Shut."


def test_the_review_shows_text_as_text_and_only_usable_buttons(project, olga, dana, otto, shape):
    page = signed_in(olga).get(draft_url(shape)).text
    assert "&lt;b&gt;in&lt;/b&gt;" in page
    assert "Retitle" in page
    assert "Retitle" not in signed_in(dana).get(draft_url(shape)).text
    assert signed_in(otto).get(draft_url(shape)).status_code == 404
    assert "&lt;b&gt;in" in signed_in(dana).get(reverse("shaping:preview", args=[project.id, shape.id])).text


def test_types_and_shapings_are_made_on_their_pages(project, olga, notes):
    client = signed_in(olga)
    url = reverse("shaping:new_type", args=[project.id])
    assert client.get(url).status_code == 200
    rows = {"form-TOTAL_FORMS": 2, "form-INITIAL_FORMS": 0, "form-0-title": "Hours", "form-0-words": "gates, doors"}
    assert client.post(url, {"name": "Card", "without": "bar", **rows}).status_code == 302
    assert texts(draft(project, olga, "card")) == ["Hours", FACTS[2]]
    card = ShapeType.objects.get(key="card")
    assert 'value="gates, doors"' in client.get(reverse("shaping:type", args=[project.id, card.id])).text
    client.post(reverse("shaping:new_shaping", args=[project.id, card.id]), {"name": "Small card", "length": "short"})
    small = Shaping.objects.get(name="Small card")
    assert "Version 1, by Olga" in client.get(reverse("shaping:shaping", args=[project.id, small.id])).text
    room = reverse("shaping:room", args=[project.id])
    assert "Draft: Small card" in client.get(room).text
    client.post(reverse("shaping:hide_shaping", args=[project.id, small.id]))
    assert "Draft: Small card" not in client.get(room).text
    assert ">Hidden<" in client.get(reverse("shaping:recipes", args=[project.id])).text
    assert not list(verify(project))


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Block.objects.filter(place=1).update(text="Other"),
        lambda: Citation.objects.filter(display_number=1).delete(),
        lambda: Shape.objects.update(title="Other"),
        lambda: Shape.objects.update(state="retired"),
        lambda: ShapeType.objects.update(outside_reader=False),
    ],
)
def test_verify_notices_a_changed_draft(project, shape, tamper):
    tamper()
    assert list(verify(project))


def test_erasing_a_note_leaves_none_of_its_words_in_snapshots_or_drafts(project, olga, notes):
    words = "The zircon vault must stay shut."
    (secret,) = save(project, olga, NewNote(words, heading=["Zircon"]), source="plan.md")
    for key in ("handbook", "faq", "requirements", "one_pager"):
        shape = draft(project, olga, key)
    handbook = Shape.objects.get(number=1)
    editing.edit_block(seen(handbook, olga), block_id=handbook.blocks.get(text=words).id, text="Zircon: keep shut.")
    editing.add_block(seen(shape, olga), text=f"Remember: {words}")
    revise(shape, olga, f"Leave out {words}")
    erase_note(secret, olga)
    for model in (Block, Shape, ManifestationGroup, Text):
        assert "zircon" not in str(list(model.objects.values())).lower()
    assert FACTS[0] in texts(fresh(handbook))
    assert not [*verify(project), *snapshot_verifier.verify(project)]


def test_pages_make_the_same_queries_for_few_notes_as_for_many(project, olga, shape):
    client, api = signed_in(olga), api_as(olga)

    def queries():
        made = draft(project, olga)
        pages = [reverse("shaping:room", args=[project.id]), draft_url(made), f"{draft_url(made)}/preview"]
        api.get(api_path(project, "/shapes"))
        with CaptureQueriesContext(connection) as captured:
            replies = [*map(client.get, pages), api.get(api_path(project, "/shapes"))]
            replies.append(api.get(api_path(project, f"/shapes/{made.id}/blocks")))
        assert {reply.status_code for reply in replies} == {200}
        return len(captured)

    few = queries()
    save(project, olga, *(NewNote(f"Stall {n}.", heading=[f"Row {n // 5}"]) for n in range(500)), source="stalls.md")
    assert queries() == few


def test_a_draft_stops_waiting_once_it_is_drafted_again(project, olga, shape):
    again = revise(shape, olga, "")
    assert (list(pending_shapes()), summary(project).waiting) == ([again], 1)
    retire_shape(engagement=project, actor=acting(olga), shape_id=again.id, version=again.version, rationale="Worse")
    assert list(pending_shapes()) == [shape]
