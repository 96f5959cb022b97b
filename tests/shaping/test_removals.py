"""What a person took out of a document stays out, and a withdrawn fact is never confirmed unawares."""

import pytest

from loomworks.errors import Conflict
from rooms.memory.actions import NewNote
from rooms.memory.conflicts.decisions import replace_note
from rooms.shaping.decisions import editing
from rooms.shaping.decisions.retiring import retire_shape
from rooms.shaping.selectors import blocks_of
from tests.shaping.drafting import confirm, draft, fresh, revise, seen, texts
from tests.support import acting, api_as, api_path, correct, hold, save, signed_in, withdraw

FACTS = ("The stage seats 400 people.", "The budget is £9,000.", "Gates must close at ten.")


@pytest.fixture
def notes(project, olga):
    return save(project, olga, *FACTS)


def remove(shape, person, words, removed=True):
    block = blocks_of(shape).exclude(kind="heading").get(text__contains=words)
    editing.set_block_removed(seen(shape, person), block_id=block.id, removed=removed)


def replace(old, person, content):
    (new,) = hold(old.engagement, person, content)
    pair = {"new": (new.assertion_id, 1), "old": (old.assertion_id, old.number)}
    return replace_note(engagement=old.engagement, actor=acting(person), **pair)


@pytest.mark.parametrize("change", [correct, replace])
def test_a_removed_block_stays_out_when_its_note_changes_until_it_is_restored(project, olga, notes, change):
    remove(draft(project, olga), olga, "budget")
    change(change(notes[1], olga, "The budget is £9,500."), olga, "We can spend £12,000.")
    again = draft(project, olga)
    assert ("£" in str(texts(again)), "Kept out 1 block" in again.notice) == (False, True)
    remove(again, olga, "£12,000", removed=False)
    assert "We can spend £12,000." in texts(draft(project, olga))


def test_a_removal_holds_from_an_older_draft_and_after_a_declined_one(project, olga, notes):
    first = draft(project, olga)
    second = revise(first, olga)
    remove(second, olga, "budget")
    retire_shape(engagement=project, actor=acting(olga), shape_id=second.id, version=fresh(second).version)
    assert texts(revise(first, olga))[1:] == [FACTS[0], FACTS[2]]


def test_removing_the_first_item_of_a_list_leaves_its_lead_in(project, olga):
    layout = {"form": "item", "lead_in": len("Bring these: "), "ordered": False, "depth": 0}
    items = [NewNote(f"Bring these: {item}", heading=["Kit"], layout=layout) for item in ("a red tent", "a torch")]
    tent, _ = save(project, olga, *items, source="kit.md")
    remove(draft(project, olga), olga, "tent")
    correct(tent, olga, "Bring these: a blue tent")
    assert texts(draft(project, olga))[1:] == ["Bring these:", "a torch"]


@pytest.mark.parametrize("what", ["the budget", "#2"])
def test_what_feedback_left_out_stays_out_until_it_is_put_back(project, olga, notes, what):
    first = draft(project, olga)
    revise(first, olga, f"Leave out {what}.")
    replace(notes[1], olga, "The budget is £9,500.")
    assert "budget" not in str(texts(revise(first, olga))).lower()
    again = draft(project, olga)
    assert "budget" not in str(texts(again)).lower()
    assert "Put it back" in signed_in(olga).get(f"/projects/{project.id}/shaping/drafts/{again.id}").text
    (phrase,) = api_as(olga).get(api_path(project, f"/shapes/{again.id}")).json()["left_out"]
    revise(again, olga, f"Put back {phrase}")
    assert "The budget is £9,500." in texts(draft(project, olga))


def test_a_block_on_a_withdrawn_note_must_be_removed_rewritten_or_knowingly_kept(project, olga, notes):
    shape = draft(project, olga)
    stage = blocks_of(shape).get(text=FACTS[0])
    editing.edit_block(seen(shape, olga), block_id=stage.id, text="400 can sit.")
    for note in notes:
        withdraw(note, olga)
    with pytest.raises(Conflict, match="withdrawn: #1, #2, #3"):
        confirm(shape, olga)
    editing.edit_block(seen(shape, olga), block_id=stage.id, text="Seating is undecided.")
    remove(shape, olga, "budget")
    api, path = api_as(olga), api_path(project, f"/shapes/{shape.id}")
    assert api.get(path).json()["outdated_notes"] == [3]
    body = {"version": fresh(shape).version}
    assert api.post(f"{path}/confirm", body | {"keep_notes": [2]}).json()["code"] == "outdated_notes"
    assert api.post(f"{path}/confirm", body | {"keep_notes": [3]}).json()["state"] == "confirmed"
