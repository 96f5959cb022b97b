import copy
import re
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.manifestation.organising import keyed
from rooms.manifestation.organising.additions import append_groups, place_new
from rooms.manifestation.organising.clustering import cluster
from rooms.manifestation.organising.dates import leading_date
from rooms.manifestation.organising.keyed import Proposal, ProposedGroup, Unusable, regroup
from rooms.manifestation.organising.keyless import organise
from rooms.manifestation.organising.labels import Labeller
from rooms.manifestation.organising.material import Group
from tests.manifestation.making import charter, items, no_embeddings, note, topics


def placed(groups):
    return sorted(each.number for group in groups for each in group.notes)


def test_a_document_keeps_its_headings_and_order():
    notes = charter()
    groups = organise(notes[::-1], no_embeddings)
    assert [(*group.parents, group.label) for group in groups][:3] == [
        ("Summary",),
        ("Rules", "The committee", "Composition"),
        ("Rules", "The committee", "Mandate"),
    ]
    assert [each for group in groups for each in group.notes] == notes


def test_two_sources_are_never_mixed():
    notes = [note(f"The pump needs part {n}.", source=name) for name in ("survey.txt", "quote.txt") for n in range(3)]
    assert [(group.label, len(group.notes)) for group in organise(notes, no_embeddings)] == [
        ("Survey", 3),
        ("Quote", 3),
    ]


def test_loose_facts_are_clustered_and_named_by_their_key_phrases():
    groups = organise(topics(), no_embeddings)
    assert sorted(len(group.notes) for group in groups) == [12, 12, 12]
    for group in groups:
        assert all(group.label.split()[0].lower() in each.text for each in group.notes)


def test_instalments_of_one_record_are_pooled_by_topic():
    notes = topics()
    for index, each in enumerate(notes):
        each.source_name, each.source_id = f"day {index // 6}", index // 6 + 1
    assert len(organise(notes, no_embeddings)) == 3


def test_embeddings_group_notes_that_share_no_words():
    notes = [note(f"word{n}x") for n in range(20)]
    meaning = {each.id: np.eye(2, dtype=np.float32)[n % 2] for n, each in enumerate(notes)}
    groups = organise(notes, lambda some: np.stack([meaning[each.id] for each in some]))
    assert {frozenset(each.number % 2 for each in group.notes) for group in groups} == {frozenset({0}), frozenset({1})}


def test_identical_vectors_still_split_into_bounded_topics():
    found = cluster(np.ones((900, 4), dtype=np.float32) / 2)
    assert sorted(row for topic in found for row in topic) == list(range(900))
    assert max(map(len, found)) <= 120


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("3 May 2024: signed", date(2024, 5, 3)),
        ("2024-05-03 (https://example.org/a): signed", date(2024, 5, 3)),
        ("Ana (May 3, 2024): signed", date(2024, 5, 3)),
        ("May 2024 – signed", date(2024, 5, 1)),
        ("On 3 May 2024 the lease was signed", date(2024, 5, 3)),
        ("8. März 2021: unterschrieben", date(2021, 3, 8)),
        ("03/04/2024: signed", None),
        ("2024-13-45: signed", None),
        ("May 2024 was wet", None),
    ],
)
def test_leading_dates(text, day):
    stamp = leading_date(text)
    assert (stamp and stamp.day) == day


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.text(min_size=1, max_size=40), st.sampled_from(["", "a", "b.md"]), st.booleans()), max_size=40
    )
)
def test_any_notes_are_placed_exactly_once_under_a_label(drawn):
    notes = [note(text, *(["Part"] if headed else []), source=source) for text, source, headed in drawn]
    groups = organise(notes, no_embeddings)
    assert placed(groups) == [each.number for each in notes]
    assert all(group.label and group.notes for group in groups)


NOTES = charter() + topics(5)
NUMBERS = st.one_of(st.sampled_from([each.number for each in NOTES]), st.integers())
PROPOSALS = st.builds(
    Proposal,
    groups=st.lists(
        st.builds(
            ProposedGroup,
            label=st.sampled_from(["", "\x00", "One", "Two", "x" * 500]),
            rationale=st.text(),
            notes=st.lists(NUMBERS, max_size=60) | st.permutations([each.number for each in NOTES]),
        ),
        max_size=5,
    ),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.none() | PROPOSALS, min_size=1, max_size=4), st.sampled_from([4, 10, 150]))
def test_each_note_is_placed_exactly_once_whatever_the_model_returns(answers, piece):
    def propose(notes, labels):
        answers.append(answers.pop(0))
        if answers[-1] is None:
            raise Unusable("It failed.")
        return answers[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keyed, "NOTES_IN_A_PIECE", piece)
        groups = regroup(organise(NOTES, no_embeddings), propose).groups
    assert placed(groups) == [each.number for each in NOTES]
    assert all(group.notes and 0 < len(group.label) <= 200 and group.label.isprintable() for group in groups)


def test_many_notes_go_to_the_model_in_pieces_and_shared_labels_merge():
    sizes = []

    def propose(notes, labels):
        sizes.append(len(notes))
        assert labels == (["All"] if len(sizes) > 1 else [])
        return Proposal(groups=[ProposedGroup(label="All", rationale="", notes=[each.number for each in notes])])

    result = regroup(organise(topics(120), no_embeddings), propose)
    assert len(sizes) > 2
    assert max(sizes) <= keyed.NOTES_IN_A_PIECE
    assert [(group.label, len(group.notes)) for group in result.groups] == [("All", 360)]


def test_a_list_moves_whole():
    listed = items("Bring: ", ["gloves", "boots"], "Kit", source="a.md")
    other = note("The gate sticks.", "Site", source="a.md")
    proposal = Proposal(
        groups=[
            ProposedGroup(label="A", rationale="", notes=[listed[1].number]),
            ProposedGroup(label="B", rationale="", notes=[listed[0].number, other.number]),
        ]
    )
    groups = regroup(organise([*listed, other], no_embeddings), lambda notes, labels: proposal).groups
    assert [group.notes for group in groups] == [listed, [other]]


def test_new_notes_join_their_topic_and_the_rest_stays():
    groups = organise(topics(), no_embeddings)
    before = [copy.copy(group.notes) for group in groups]
    boiler, stray = note("The boiler pressure valve was checked again on a round."), note("Zebras graze.")
    assert place_new(groups, [boiler, stray], no_embeddings) == [stray]
    assert [[each for each in group.notes if each is not boiler] for group in groups] == before
    assert all("boiler" in each.text for group in groups if boiler in group.notes for each in group.notes)


def test_a_new_passage_follows_its_neighbour_wherever_that_was_moved():
    first, new, last = (note(text, "Site", source="a.md") for text in ("One.", "Two.", "Three."))
    groups = [Group("Site", [last]), Group("Mine", [first])]
    assert place_new(groups, [new], no_embeddings) == []
    assert [group.notes for group in groups] == [[last], [first, new]]


def test_a_new_group_goes_after_its_siblings():
    old = [Group("A", [], parents=("Rules",)), Group("End", [])]
    fresh = [Group("Z", []), Group("B", [], parents=("Rules",))]
    assert [group.label for group in append_groups(old, fresh)] == ["A", "B", "End", "Z"]


def test_assorted_facts_with_no_phrase_in_common_go_by_theme():
    money = [note("The budget is €48,000."), note("Insurance costs €1,200."), note("Entry is free.")]
    people = [note("Ana leads design."), note("We need 40 volunteers.")]
    other = [note("The Gulls headline."), note("Flags are blue."), note("A shuttle bus runs hourly.")]
    groups = organise(money + people + other, no_embeddings)
    assert {group.label: group.notes for group in groups} == {"General": other, "People": people, "Money": money}


def test_clusters_are_named_by_meaning_and_those_about_one_thing_are_joined():
    def embed_texts(texts):
        subjects = ("terrier|tabby|pets", "ferry|airport|travel")
        return np.array([[bool(re.search(words, text)) for words in subjects] for text in texts], dtype=np.float32)

    # No phrase is in enough of a cluster's notes to name it.
    notes = [note(f"It is the {kind}{n}x.") for n in range(20) for kind in ("terrier", "tabby", "ferry", "airport")]
    groups = organise(notes, lambda some: embed_texts([each.text for each in some]), embed_texts)
    assert [(group.label, len(group.notes)) for group in groups] == [("Pets", 40), ("Travel", 40)]


def test_a_verb_is_not_taken_for_a_plural():
    texts = ["Ana reviews the lease.", "Ana reviews it with Ben.", "Ana is ready for the review.", "Ben met Ana."]
    notes = [note(text) for text in texts]
    assert Labeller(notes).label(notes[:3])[1][0] == "review"
