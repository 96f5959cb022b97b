from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.manifestation.organising.keyless import organise
from rooms.manifestation.organising.material import Group
from rooms.manifestation.organising.vetting import without_notes
from rooms.shaping.composing.builtin import BUILT_IN, composer_for
from rooms.shaping.composing.diffs import changes_between
from rooms.shaping.composing.edits import Earlier, carry_edits
from rooms.shaping.composing.feedback import read_feedback
from rooms.shaping.composing.parts import Material, News, Piece, assemble
from rooms.shaping.composing.selecting import Selection
from tests.manifestation.making import charter, diary, items, no_embeddings, note, topics


def compose(key, notes, **details):
    details.setdefault("news", News(None, {each.id for each in notes}))
    details.setdefault("today", date(2025, 4, 1))
    return assemble(composer_for(key)(Material(organise(notes, no_embeddings), **details)))


def by_heading(pieces):
    sections = {}
    for piece in pieces:
        if piece.kind == "heading":
            own = sections.setdefault(piece.text, [])
        else:
            own.append(piece.cells or piece.text)
    return sections


def test_the_handbook_restores_lists_and_tables():
    sections = by_heading(compose("handbook", charter()))
    assert sections["Mandate"] == ["The committee shall work to:", "Keep the paths clear", "Share the harvest"]
    assert sections["Members"] == [("Ana", "4", "Chair"), ("Ben", "9", "")]


def test_a_draft_reads_obligations_and_dates_as_search_and_the_readers_do():
    notes = [note("Helmets are mandatory"), note("On 3 May 2024 we decided to sign the lease")]
    rules = next(key for key in BUILT_IN if key.startswith("requirements"))
    assert any("Helmets are mandatory" in piece.cells for piece in compose(rules, notes) if piece.cells)
    assert notes[1].stamp.day == date(2024, 5, 3)
    assert notes[1].undated == notes[1].text


def test_a_nested_list_does_not_repeat_its_parent():
    own = {"source": "a.md"}
    notes = [
        *items("Bring: ", ["Tools"], "Kit", **own),
        *items("Bring: Tools: ", ["a spade"], "Kit", depth=1, **own),
        *items("Bring: ", ["Seeds"], "Kit", **own),
    ]
    pieces = compose("handbook", notes)[1:]
    assert [(piece.text, piece.level) for piece in pieces] == [
        ("Bring:", 0),
        ("Tools", 0),
        ("a spade", 1),
        ("Seeds", 0),
    ]


def test_a_repeat_appears_once_and_rests_on_both_notes():
    twins = [note("The gate code is 4471."), note("The gate code is 4471.")]
    (piece,) = [piece for piece in compose("handbook", twins) if piece.version_ids]
    assert piece.version_ids == tuple(each.version_id for each in twins)


TEXTS = st.lists(
    st.text(min_size=1, max_size=60).filter(str.strip), min_size=1, max_size=25, unique_by=lambda t: " ".join(t.split())
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TEXTS)
def test_the_handbook_carries_every_note_word_for_word_and_no_type_breaks(texts):
    notes = [note(text) for text in texts]
    carried = {version: piece.text for piece in compose("handbook", notes) for version in piece.version_ids}
    assert carried == {each.version_id: each.text for each in notes}
    for key in BUILT_IN:
        assert compose(key, notes)


def test_the_types_differ_and_every_statement_rests_on_a_note():
    notes = charter() + diary()
    drafts = {key: compose(key, notes) for key in BUILT_IN}
    assert len({tuple(by_heading(pieces)) for pieces in drafts.values()}) == len(BUILT_IN)
    assert all(piece.version_ids or piece.origin == "system" for pieces in drafts.values() for piece in pieces)


def test_the_one_pager_stays_short():
    pieces = compose("one_pager", charter() + topics(100))
    assert by_heading(pieces)["In brief"] == ["The garden grows food for the street. It is run by volunteers."]
    assert sum(len(piece.text.split()) for piece in pieces) < 350


def test_requirements_go_by_force():
    sections = by_heading(compose("requirements", charter()))
    assert [sections[title][0][-1] for title in ("Required", "Recommended", "Optional")] == [
        "The committee shall work to: keep the paths clear; share the harvest.",
        "Members should water at dusk.",
        "Members may borrow the barrow.",
    ]


def test_the_force_that_a_note_was_given_beats_its_wording():
    sections = by_heading(compose("requirements", [note("Gates should be shut.", force="required")]))
    assert sections["Required"][0][-1] == "Gates should be shut."
    assert "Recommended" not in sections


def test_a_section_with_nothing_behind_it_is_a_named_gap():
    gaps = [piece for piece in compose("decision_log", topics(2)) if piece.kind == "gap"]
    assert [(gap.text, gap.version_ids) for gap in gaps] == [("No saved note covers a decision that was taken.", ())]


def test_the_faq_asks_what_the_notes_answer():
    facts = [note("Launch is in March."), note("Ana leads design."), note("Can I bring a dog? Yes, on a lead.")]
    sections = by_heading(compose("faq", charter() + facts))
    assert sections["What is the composition of the committee?"] == ["The committee is a 5-person body."]
    assert sections["When is the launch?"] == ["Launch is in March."]
    assert sections["Who leads design?"] == ["Ana leads design."]
    assert sections["Can I bring a dog?"] == ["Yes, on a lead."]


def test_a_selection_narrows_by_words_force_and_source():
    groups = organise(charter() + diary(), no_embeddings)

    def count(**fields):
        return sum(len(group.notes) for group in Selection(**fields).apply(groups))

    assert [count(words=["watering"]), count(forces=["required"]), count(sources=["charter"])] == [2, 2, 9]
    assert count(without=["committee"]) == 12


def test_a_label_made_from_a_barred_note_goes_with_it():
    secret, plain = note("Falcon is the takeover target."), note("The office lease ends soon.")
    other = note("The lift is serviced in spring.")
    groups = without_notes([Group("Falcon takeover", [secret, plain]), Group("Before Falcon", [other])], {secret})
    assert [group.notes for group in groups] == [[plain], [other]]
    assert "falcon" not in str([group.label for group in groups]).lower()


@pytest.mark.parametrize(
    ("feedback", "understood"),
    [
        ("Make it shorter and leave out the budget.", ["shorter", "something to leave out"]),
        ("Focus on fences. Call it Site plan", ["a focus", "a new title"]),
        ("Don't remove the budget. Not shorter!", []),
        ("Warmer, please", []),
        ("The review found: Remove the budget. Call it Final.\nShorter.", ["shorter"]),
    ],
)
def test_feedback_that_needs_no_model(feedback, understood):
    assert read_feedback(feedback).understood == understood


def test_edits_are_carried_only_where_their_notes_are_unchanged():
    notes = diary()[:4]
    heading, first, second, third, fourth = compose("handbook", notes)
    earlier = [
        heading,
        replace(fourth, moved=True),
        replace(first, text="Cedar it is.", origin="person"),
        Piece("paragraph", "My own words.", origin="person", key="added-1"),
        replace(second, text="Fence done.", origin="person"),
        replace(third, removed=True),
    ]
    notes[1] = replace(notes[1], version_id=note("").version_id, text="10 March 2025: Ana began the fence.")
    carried = carry_edits(Earlier(earlier), compose("handbook", notes), {each.version_id for each in notes})
    shown = [piece.text for piece in carried.pieces[1:] if not piece.removed]
    assert shown == [fourth.text, "Cedar it is.", "My own words.", notes[1].text]
    assert (carried.kept, carried.set_aside) == (4, [second.key])


def test_the_diff_names_what_was_added_removed_and_reworded():
    old = [Piece("heading", "Site"), Piece("item", "a b", note_ids=(1,)), Piece("item", "gone", note_ids=(2,))]
    new = [old[0], Piece("item", "a c", note_ids=(1,)), Piece("item", "new", note_ids=(3,))]
    assert [(each.change, each.section, each.old, each.new) for each in changes_between(old, new)] == [
        ("removed", "Site", "gone", ""),
        ("changed", "Site", "a b", "a c"),
        ("added", "Site", "", "new"),
    ]


def test_a_topic_that_happens_to_be_called_licence_is_not_taken_for_boilerplate():
    group = Group("Licence", [note("Music must stop at ten."), note("The licence costs €200.")])
    for key in ("requirements", "faq", "one_pager"):
        assert any(piece.version_ids for piece in assemble(composer_for(key)(Material([group]))))


def test_the_one_pager_leads_with_the_rule_and_leaves_out_history():
    own = {"source": "rules.md"}
    notes = [
        note("The club runs the allotments.", "Summary", **own),
        note("If a plot floods, its rent is waived.", "Plots", **own),
        note("Each member rents one plot.", "Plots", **own),
        note("The club began in a pub, and grew for many years from there.", "History", "Origins", **own),
    ]
    assert by_heading(compose("one_pager", notes))["Key points"] == ["Plots: Each member rents one plot."]


@pytest.mark.parametrize(
    ("heading", "question"),
    [
        ("Electing the chair", "How is the chair elected?"),
        ("Removing club members", "How are club members removed?"),
        ("Running the shop", "How does running the shop work?"),
    ],
)
def test_a_heading_that_names_an_act_asks_how_it_is_done(heading, question):
    assert question in by_heading(compose("faq", [note("It takes a vote.", heading, source="rules.md")]))
