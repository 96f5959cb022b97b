"""A note that takes another's place: it keeps the internal mark, has no rival, and never contradicts in silence."""

import pytest
from django.urls import reverse

from loomworks.teams.notifications.models import Notification
from rooms.memory.actions import NewNote
from rooms.memory.conflicts.contradictions import contradicting_versions
from rooms.memory.conflicts.models import Flag
from rooms.memory.decisions.marking import mark_note, mark_source
from rooms.memory.models import Assertion
from rooms.memory.selectors import standing_versions
from rooms.memory.verify import verify
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in, withdraw

MARGIN = "Our margin is 38 percent."


def mark(version, person, internal=True):
    mark_note(engagement=version.engagement, actor=acting(person), assertion_id=version.assertion_id, internal=internal)


def is_internal(version):
    return Assertion.objects.get(id=version.assertion_id).is_internal


def replace(new, old, person):
    body = {"version": new.number, "replaces": {"id": old.assertion_id, "version": old.number}}
    return api_as(person).post(api_path(new.engagement, f"/assertions/{new.assertion_id}/replace"), body)


def flag(new, old):
    Flag.objects.create(engagement=new.engagement, held=new, saved=old, kind=Flag.Kind.CONTRADICTION)


@pytest.mark.parametrize("by_source", [False, True])
def test_whatever_replaces_an_internal_note_is_internal_and_its_card_says_so(project, olga, by_source):
    (old,) = save(project, olga, MARGIN, source="figures.md")
    (new,) = hold(project, olga, "We keep two fifths of what we charge.")
    if by_source:
        mark_source(engagement=project, actor=acting(olga), source_id=old.assertion.source_id, internal=True)
    else:
        mark(old, olga)
    form = {"version": 1, "old": old.assertion_id, "old_version": 1}
    card = signed_in(olga).post(reverse("memory:replace", args=[project.id, new.assertion_id]), form)
    assert ("Internal" in card.text, is_internal(new), list(verify(project))) == (True, True, [])


@pytest.mark.parametrize(
    ("original", "typed", "internal"),
    [
        (MARGIN, "Our margin is 41 percent.", True),
        (MARGIN, "The margin rose to 41%", True),
        ("The merger closes on 3 May.", "The merger now closes on 12 June 2027.", True),
        (MARGIN, "Our turnout is 41 percent.", False),
        (MARGIN, "Leave a wide margin on the poster.", False),
        ("The board discussed RFC 649.", "The board discussed RFC 703.", False),
    ],
)
def test_a_withdrawn_internal_fact_is_internal_when_it_is_typed_again(project, olga, original, typed, internal):
    withdraw(save(project, olga, NewNote(original, internal=True))[0], olga)
    assert is_internal(hold(project, olga, typed)[0]) == internal


def test_a_mark_reaches_the_same_words_elsewhere_and_a_restatement_that_is_waiting(project, olga):
    first, twin = save(project, olga, MARGIN, MARGIN)
    (waiting,) = hold(project, olga, "Our margin is 41 percent.")
    mark(first, olga)
    assert (is_internal(twin), is_internal(waiting)) == (True, True)
    mark(first, olga, internal=False)
    assert (is_internal(twin), list(verify(project))) == (False, [])


def test_a_person_can_say_that_a_successor_is_not_internal(project, olga):
    (old,) = save(project, olga, NewNote(MARGIN, internal=True))
    (new,) = hold(project, olga, "Our margin is 41 percent.")
    mark(new, olga, internal=False)
    run_jobs("check_conflicts")
    assert replace(new, old, olga).json()["internal"] is False


def test_only_one_of_two_replacements_succeeds_and_it_can_be_repeated(project, olga, carl):
    (old,) = save(project, olga, "The fair is on 3 May.")
    hers, his = hold(project, olga, "The fair is on 10 May.", "The fair is on 17 May.")
    replies = [replace(hers, old, olga), replace(his, old, carl), replace(hers, old, olga)]
    assert [reply.status_code for reply in replies] == [200, 409, 200]
    assert "Replaced by #2" in replies[1].json()["detail"]
    assert list(standing_versions(project)) == [hers]


def test_confirming_in_bulk_tells_of_a_contradiction_which_can_then_be_replaced(project, olga):
    (old,) = save(project, olga, "The hall seats 120.")
    (new,) = hold(project, olga, "The hall seats 90.")
    flag(new, old)
    browser = signed_in(olga)
    browser.post(reverse("memory:confirm_shown", args=[project.id]), {"item": f"{new.assertion_id}:1"})
    page = browser.get(reverse("memory:room", args=[project.id]), {"show": "contradictions"}).text
    assert ("1 saved note may contradict another" in page, "Replace #1" in page) == (True, True)
    (listed,) = api_as(olga).get(api_path(project, "/assertions/contradictions")).json()["results"]
    assert listed["flags"][0]["display_number"] == 1
    assert (replace(new, old, olga).status_code, list(contradicting_versions(project))) == (200, [])


def test_keeping_both_settles_a_contradiction(project, olga):
    (old,) = save(project, olga, "The hall seats 120.")
    (new,) = hold(project, olga, "The hall seats 90.")
    flag(new, old)
    api_as(olga).post(api_path(project, f"/assertions/{new.assertion_id}/keep-both"), {"version": 1})
    assert (list(standing_versions(project)), list(contradicting_versions(project))) == ([old, new], [])


def test_add_and_save_waits_for_its_check_and_then_offers_to_replace(project, olga):
    save(project, olga, "The hall seats 120.")
    browser = signed_in(olga)
    card = browser.post(reverse("memory:add", args=[project.id]), {"content": "The hall seats 90.", "save": "on"})
    assert "Checking…" in card.text
    run_jobs()
    (new,) = contradicting_versions(project)
    assert "Replace #1" in browser.get(reverse("memory:card", args=[project.id, new.assertion_id])).text
    assert "may contradict" in Notification.objects.get(person=olga).message


def test_a_note_that_is_flagged_against_an_internal_one_takes_its_mark(project, olga):
    (old,) = save(project, olga, "The hall seats 120.")
    (new,) = save(project, olga, "The hall seats 90.")
    mark(old, olga)
    assert not is_internal(new)
    run_jobs()
    assert (is_internal(new), list(verify(project))) == (True, [])


@pytest.mark.parametrize("marked_first", [True, False])
def test_an_internal_figure_is_internal_in_other_words_and_in_a_table(project, olga, marked_first):
    row = NewNote("Item: Pike claim; Amount: 7,250", layout={"cells": [[0, 4, 6, 16], [18, 24, 26, 31]]})
    originals = save(project, olga, "The head coach is paid £31,500 a year.", row, "The staff party gets £50.")
    telling = ["Coach's salary: £31.5k pa.", "Our ceiling for Pike is 7250 pounds.", "Put £50 by for the staff party."]
    harmless = ["The roof cost £31,500.", "Item: Fence; Amount: 7,250", "A party booking is £50.", "Pike paid £72."]
    for version in originals if marked_first else ():
        mark(version, olga)
    others = save(project, olga, *telling, *harmless)
    for version in originals:
        mark(version, olga)
    assert [version.content for version in others if is_internal(version)] == telling
    assert list(verify(project)) == []


def test_marking_a_source_reaches_its_figures_in_notes_saved_before(project, olga):
    (closed,) = save(project, olga, "The head coach is paid £31,500 a year.", source="closed.md")
    others = save(project, olga, "Head coach: £31,500", "Balls: £400")
    mark_source(engagement=project, actor=acting(olga), source_id=closed.assertion.source_id, internal=True)
    assert (list(map(is_internal, others)), list(verify(project))) == ([True, False], [])


@pytest.mark.parametrize(("fee", "internal"), [("£4,350", True), ("£12", False)])
def test_an_edit_that_brings_in_an_internal_figure_makes_the_note_internal(project, olga, fee, internal):
    _, public = save(project, olga, NewNote("The contractor gets £4,350.", internal=True), "Ana issues permits.")
    body = {"version": 1, "content": f"Permits come from the contractor, for {fee} a year."}
    reply = api_as(olga).post(api_path(project, f"/assertions/{public.assertion_id}/revise"), body)
    assert (reply.json()["internal"], is_internal(public), list(verify(project))) == (internal, internal, [])
