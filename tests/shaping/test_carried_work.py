"""People's work in the next draft, and what a review offers to put in."""

import pytest

from loomworks.errors import Conflict, NotFound
from rooms.memory.actions import NewNote
from rooms.memory.decisions.marking import mark_note
from rooms.shaping.actions import draft_url
from rooms.shaping.composing.corrections import merged
from rooms.shaping.decisions import editing, offers
from rooms.shaping.models import Block
from rooms.shaping.selectors import blocks_of
from rooms.shaping.selectors.offers import left_out_of, set_aside_in
from rooms.shaping.verify import verify
from tests.archive.erasing import erase_note
from tests.shaping.drafting import confirm, draft, fresh, revise, seen, texts
from tests.support import acting, api_as, api_path, correct, save, signed_in, withdraw

SITE = "The stage seats 400 people. Gates close at ten. Dogs are welcome."


def reword(shape, person, old, **change):
    block = blocks_of(shape).get(text=old)
    return editing.edit_block(seen(shape, person), block_id=block.id, **change)


def row(item, cost):
    text = f"Item: {item}; Cost: {cost}"
    cut = text.index("; ")
    return NewNote(
        text, heading=["Kit"], layout={"form": "row", "cells": [[0, 4, 6, cut], [cut + 2, cut + 6, cut + 8, len(text)]]}
    )


@pytest.mark.parametrize(
    ("edited", "new", "both"),
    [
        ("Ann came. Bo left. Cy won.", "Al came. Bo left. Cy lost.", "Ann came. Bo left. Cy lost."),
        ("Al came. Cy won.", "Al came. Bo left. Cy won. Di slept.", "Al came. Cy won. Di slept."),
        ("Al came. Bo went. Cy won.", "Al came. Bo stayed. Cy won.", None),
    ],
)
def test_two_changes_combine_unless_they_meet_in_a_sentence(edited, new, both):
    assert merged("Al came. Bo left. Cy won.", edited, new) == both


def test_a_correction_flags_its_own_sentence_and_an_edit_to_another_is_kept(project, olga):
    (note,) = save(project, olga, SITE)
    shape = draft(project, olga)
    reword(shape, olga, SITE, text=SITE.replace("Dogs are welcome", "Bring your dog"))
    note = correct(note, olga, SITE.replace("400", "450"))
    blocks = api_as(olga).get(api_path(project, f"/shapes/{shape.id}/blocks")).json()["results"]
    assert blocks[-1]["outdated"] == ["The stage seats 400 people."]
    assert "400 people. </mark>Gates" in signed_in(olga).get(draft_url(shape)).text
    again = revise(shape, olga)
    assert texts(again)[-1] == "The stage seats 450 people. Gates close at ten. Bring your dog."
    correct(note, olga, SITE)
    assert texts(revise(again, olga))[-1] == "The stage seats 400 people. Gates close at ten. Bring your dog."


def test_an_edit_that_collides_waits_beside_the_change_until_it_is_kept(project, olga, carl):
    (note,) = save(project, olga, SITE)
    shape, mine = draft(project, olga), SITE.replace("Gates close", "We shut")
    edit = reword(shape, carl, SITE, text=mine)
    correct(note, olga, SITE.replace("ten", "nine"))
    again = revise(revise(shape, olga), olga)
    assert texts(again)[-1] == SITE.replace("ten", "nine")
    assert "Keep the edit" in signed_in(olga).get(draft_url(again)).text
    api, waiting = api_as(olga), api_path(project, f"/shapes/{again.id}/set-aside")
    assert [each["text"] for each in api.get(waiting).json()["results"]] == [mine]
    kept = api.post(f"{waiting}/{edit.id}/keep", {"version": again.version}).json()["block"]
    assert (kept["text"], kept["author"], kept["notes"][0]["state"]) == (mine, carl.name, "committed")
    last = revise(again, olga)
    assert (texts(last)[-1], set_aside_in(last)) == (mine, [])


def test_an_edit_that_repeats_what_was_corrected_elsewhere_is_not_carried(project, olga):
    (note,) = save(project, olga, SITE)
    shape = draft(project, olga)
    edit = reword(shape, olga, SITE, text=SITE.replace("Dogs are welcome", "All 400 may bring dogs"))
    correct(note, olga, SITE.replace("400", "450"))
    again = revise(shape, olga)
    assert "400" not in str(texts(again))
    assert not set_aside_in(offers.drop_edit(seen(again, olga), edit_id=edit.id))


def test_a_lead_in_and_a_move_outlast_a_correction_beneath_them(project, olga):
    lead_in = "Everyone must bring these things:"
    layout = {"form": "item", "lead_in": len(lead_in) + 1}
    items = [NewNote(f"{lead_in} {each}", heading=["Kit"], layout=layout) for each in ("a tent", "a torch", "boots")]
    tent, _, boots = save(project, olga, *items, source="kit.md")
    shape = draft(project, olga)
    reword(shape, olga, lead_in, text="Please bring these things:")
    editing.move_block(seen(shape, olga), block_id=blocks_of(shape).last().id, place=3)
    correct(tent, olga, f"{lead_in} a tarp")
    correct(boots, olga, f"{lead_in} wellies")
    assert texts(revise(shape, olga))[1:] == ["Please bring these things:", "a tarp", "wellies", "a torch"]


def test_a_corrected_row_stays_in_its_table_with_its_edited_cell(project, olga):
    tent, _ = save(project, olga, row("Tent", "40"), row("Torch", "5"), source="kit.csv")
    shape = draft(project, olga)
    reword(shape, olga, tent.content, cells=["Bell tent", "40"])
    correct(tent, olga, "Item: Tent; Cost: 1,200")
    assert [block.cells for block in blocks_of(revise(shape, olga))[1:]] == [["Bell tent", "1,200"], ["Torch", "5"]]


def test_an_edit_on_a_withdrawn_note_must_still_be_knowingly_confirmed(project, olga):
    note, _ = save(project, olga, "Gates close at ten.", "The bar is in the shed.")
    shape = draft(project, olga)
    edit = reword(shape, olga, note.content, text="We shut at ten.")
    withdraw(note, olga)
    again = revise(shape, olga)
    offers.keep_edit(seen(again, olga), edit_id=edit.id)
    assert texts(again)[1:] == ["We shut at ten.", "The bar is in the shed."]
    with pytest.raises(Conflict, match="corrected or withdrawn"):
        confirm(again, olga)


def test_an_edit_on_a_note_now_internal_is_not_offered_to_an_outside_reader(project, olga):
    note, _ = save(project, olga, "Gates must close at ten.", "The bar must be in the shed.")
    shape = draft(project, olga, "requirements")
    edit = editing.add_block(seen(shape, olga), text="We shut at ten.", notes=[1])
    mark_note(engagement=project, actor=acting(olga), assertion_id=note.assertion_id, internal=True)
    again = revise(shape, olga)
    assert not set_aside_in(again)
    with pytest.raises(NotFound):
        offers.keep_edit(seen(again, olga), edit_id=edit.id)


def test_a_note_that_was_left_out_is_added_in_one_step_and_stays(project, olga):
    facts = ("3 May 2024: The roof leaks.", "9 June 2023: The roof was patched.", "1 May 2023: The roof cost 900.")
    _, patched, secret = save(project, olga, *facts)
    shape = draft(project, olga, "one_pager", about="roof", period="2024")
    assert 'aria-label="Add note 3"' in signed_in(olga).get(draft_url(shape)).text
    mark_note(engagement=project, actor=acting(olga), assertion_id=secret.assertion_id, internal=True)
    api, left_out = api_as(olga), api_path(project, f"/shapes/{shape.id}/left-out")
    assert [(each["display_number"], each["reason"]) for each in api.get(left_out).json()["results"]] == [(2, "period")]
    assert api.post(f"{left_out}/3/add", {"version": 1}).status_code == 404
    assert api.post(f"{left_out}/2/add", {"version": 1}).status_code == 201
    assert (texts(shape)[-2:], left_out_of(fresh(shape))) == (["Also of note", facts[1]], [])
    correct(patched, olga, "9 June 2023: The roof was tarred.")
    again = revise(shape, olga)
    assert texts(again)[-2:] == ["Also of note", "9 June 2023: The roof was tarred."]
    assert "Also of note" not in texts(revise(again, olga, "Leave out #2"))


def test_erasing_a_note_takes_its_edits_and_what_they_replaced(project, olga):
    tent, _ = save(project, olga, row("Yurt", "40"), row("Torch", "5"), source="kit.csv")
    shape = draft(project, olga)
    reword(shape, olga, tent.content, cells=["Yurt", "about 40"])
    tent = correct(tent, olga, "Item: Yurt; Cost: 90")
    again = revise(shape, olga)
    assert len(set_aside_in(again)) == 1
    erase_note(tent, olga)
    assert "Yurt" not in str(list(Block.objects.values()))
    assert (set_aside_in(fresh(again)), list(verify(project))) == ([], [])
