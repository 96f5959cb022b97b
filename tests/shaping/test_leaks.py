"""Words that must not reach a document by a side door, and notes that must not drop out of one."""

from datetime import timedelta

import pytest

from loomworks.errors import Conflict
from loomworks.language.dates import long_date
from rooms.memory.actions import NewNote
from rooms.memory.decisions.marking import mark_note
from rooms.rendering.actions import request_ad_hoc_render, request_fresh_draft
from rooms.shaping.decisions import declaring, editing
from tests.rendering import producing
from tests.shaping.drafting import confirm, derive, draft, revise, seen, texts
from tests.support import acting, run_jobs, save, withdraw

FACTS = ("The stage seats 400 people.", "We decided to hire Acme for the lights.", "Gates must close at ten.")


@pytest.fixture
def notes(project, olga):
    return save(project, olga, *FACTS)


def hide(version, person):
    mark_note(engagement=version.engagement, actor=acting(person), assertion_id=version.assertion_id, internal=True)


def organised_as(label, project, person, fake_model):
    fake_model.reply({"groups": [{"label": label, "rationale": "", "notes": [1, 2, 3]}]})
    return derive(project, person).groups.get().label


@pytest.mark.parametrize("label", ["Deal with Bolt", "The 900 seats", "Opening in March"])
def test_a_label_that_the_model_invents_never_becomes_a_heading(project, olga, notes, fake_model, label):
    assert organised_as(label, project, olga, fake_model) != label


def test_a_label_goes_when_the_note_that_it_echoes_is_withdrawn(project, olga, notes, fake_model):
    assert organised_as("Working with Acme", project, olga, fake_model) == "Working with Acme"
    withdraw(notes[1], olga)
    assert "Acme" not in str(texts(draft(project, olga)))


def test_leaving_something_out_takes_it_out_of_the_headings(project, olga, notes, fake_model):
    organised_as("Working with Acme", project, olga, fake_model)
    assert "Acme" not in str(texts(revise(draft(project, olga), olga, "Leave out Acme.")))


@pytest.mark.parametrize(
    ("text", "cited", "quotation"),
    [
        ("The stage has seats for 400 people.", [1, 2, 3], "seats 400 people"),
        ("The stage seats people.", [1], "The stage seats"),
        ("Gates may close at ten.", [3], "close at ten"),
    ],
)
def test_the_model_cannot_drop_or_weaken_a_note_by_citing_it(project, olga, notes, fake_model, text, cited, quotation):
    derive(project, olga)
    statement = {"text": text, "notes": cited, "quotation": quotation}
    fake_model.reply({"sections": [{"section": 1, "question": "", "statements": [statement]}]})
    assert texts(draft(project, olga))[1:] == list(FACTS)


def test_the_items_under_an_internal_item_go_with_it(project, olga):
    def item(lead_in, text, depth):
        layout = {"form": "item", "lead_in": len(lead_in), "ordered": False, "depth": depth}
        return NewNote(lead_in + text, heading=["Plans"], layout=layout)

    listed = [item("", "Buy Falcon", 0), item("Buy Falcon: ", "ask the bank", 1), item("", "Paint the hall", 0)]
    hide(save(project, olga, *listed, source="plans.md")[0], olga)
    shape = draft(project, olga, "faq")
    assert (texts(shape)[1:], shape.internal_left_out) == (["Paint the hall"], 2)


def test_a_draft_whose_shaping_is_now_for_outside_is_not_confirmed_with_internal_notes(project, olga, notes):
    hide(notes[0], olga)
    shape = draft(project, olga)
    declaring.change_shaping(
        engagement=project, actor=acting(olga), shaping_id=shape.shaping_id, version=1, fields={"outside_reader": True}
    )
    with pytest.raises(Conflict, match="now internal: #1"):
        confirm(shape, olga)


def test_removing_a_block_does_not_clear_a_draft_whose_headings_may_echo_it(project, olga, notes):
    shape = draft(project, olga, "faq")
    hide(notes[2], olga)
    editing.set_block_removed(seen(shape, olga), block_id=shape.citations.get(display_number=3).block_id, removed=True)
    with pytest.raises(Conflict, match="now internal: #3"):
        confirm(shape, olga)
    confirm(again := revise(shape, olga), olga)
    assert "gates" not in str(texts(again)).lower()


def test_no_new_file_is_made_once_a_note_is_internal(project, olga, notes):
    render = producing.confirm(draft(project, olga, "requirements"), olga)
    tainted = draft(project, olga, "requirements")
    hide(notes[2], olga)
    run_jobs("produce_render")
    assert ("now internal: #3" in producing.fresh(render).error, render.files.count()) == (True, 0)
    with pytest.raises(Conflict, match="now internal"):
        request_ad_hoc_render(engagement=project, actor=acting(olga), shape_id=render.shape_id)
    assert request_fresh_draft(engagement=project, actor=acting(olga), render_id=render.id).number > tainted.number


def test_a_report_on_an_old_snapshot_ends_on_the_day_of_that_snapshot(project, olga, notes):
    snapshot = derive(project, olga)
    save(project, olga, "Ana finished the poster.")
    snapshot.created_at -= timedelta(days=3)
    snapshot.save()
    assert long_date(snapshot.created_at) in texts(draft(project, olga, "status_report", derive=False))[1]
