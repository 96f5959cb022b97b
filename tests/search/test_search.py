from datetime import UTC, date, datetime
from unittest import mock

import pytest
from django.utils import timezone

from benchmarks.corpus import synthetic_notes
from rooms.memory.actions import NewNote
from rooms.memory.decisions import discard_note, retract_note, revise_and_save
from rooms.memory.models import Force, How
from rooms.memory.search.selectors import Filters, related_notes, search_everywhere, search_notes
from tests.support import acting, hold, run_jobs, save

CHATTER = [note.content for note in synthetic_notes(30)]


def found(project, query, typing=False, **filters):
    hits = search_notes(engagement=project, query=query, filters=Filters(**filters), typing=typing).hits
    return [hit.version.content for hit in hits]


@pytest.fixture(params=["embedder", "no_model"])
def either_way(request):
    request.getfixturevalue(request.param)


def test_accents_cjk_and_identifiers_are_found(project, olga, either_way):
    wanted = {
        "预算": "项目预算已经批准",
        "reunion zurich": "Réunion à Zürich",
        "AB-12": "Crate AB-12 is sealed",
        "ab12": "Crate AB-12 is sealed",
        "I/O": "Disk I/O is slow",
        "NOT": "Do NOT paint it",
    }
    save(project, olga, *set(wanted.values()), "会议改到下周", "Crate AB-13 is sealed", *CHATTER)
    run_jobs("embed_notes")
    assert {query: found(project, query)[0] for query in wanted} == wanted
    assert found(project, '"') == found(project, "(*") == []


def test_a_figure_is_found_however_it_is_grouped(project, olga, embedder):
    row = "Item: Marquee; Supplier: Hale and Sons; Cost: £12500"
    save(project, olga, row, "We printed 500 flyers", "12 stewards, 500 seats", "The budget is 2,500", *CHATTER)
    run_jobs("embed_notes")
    assert found(project, "12,500")[0] == row


def test_the_end_of_a_long_note_is_found_by_its_words_and_by_its_meaning(project, olga, embedder):
    long = " ".join(CHATTER * 3) + " The emergency shutoff has valve code ZX91"
    save(project, olga, long, *CHATTER)
    run_jobs("embed_notes")
    assert found(project, "valve code ZX91")[0] == long
    assert found(project, "urgent stopcock password")[0] == long


def test_a_new_note_is_found_by_keyword_before_it_is_embedded(project, olga, embedder):
    save(project, olga, *CHATTER)
    run_jobs("embed_notes")
    save(project, olga, "Dogs are welcome")
    assert found(project, "dog")[0] == "Dogs are welcome"
    assert "Dogs are welcome" not in found(project, "puppy")
    assert search_notes(engagement=project, query="dog").pending == 1
    run_jobs("embed_notes")
    assert found(project, "puppy")[0] == "Dogs are welcome"
    assert search_notes(engagement=project, query="dog").pending == 0


def test_only_this_projects_saved_notes_are_searched(project, olga, no_model):
    _, dismissed = hold(project, olga, "Held zeppelin", "Dismissed zeppelin")
    discard_note(engagement=project, actor=acting(olga), assertion_id=dismissed.assertion_id, version=1)
    save(olga.space, olga, "Personal zeppelin")
    save(project, olga, "Saved zeppelin")
    assert found(project, "zeppelin") == ["Saved zeppelin"]


def test_changes_show_at_once_and_the_past_stays_searchable(project, olga, either_way):
    (acme,) = save(project, olga, "Supplier is Acme")
    first = project.position
    assert found(project, "supplier") == ["Supplier is Acme"]
    who = {"engagement": project, "actor": acting(olga)}
    revise_and_save(**who, assertion=acme.assertion, version=1, content="Supplier is Bolt", how=How.TYPED)
    second = project.position
    assert found(project, "supplier") == ["Supplier is Bolt"]
    retract_note(**who, assertion_id=acme.assertion_id, version=2, rationale="Gone")
    run_jobs("embed_notes")
    assert found(project, "supplier") == found(project, "supplier", as_of=first - 1) == []
    assert found(project, "supplier", as_of=first) == ["Supplier is Acme"]
    assert found(project, "supplier", as_of=second) == ["Supplier is Bolt"]


def test_a_heading_gives_context(project, olga, either_way):
    save(project, olga, NewNote("It opens at six", heading=["Bakery"]), NewNote("It opens at ten", heading=["Museum"]))
    run_jobs("embed_notes")
    assert found(project, "when does the bakery open")[0] == "It opens at six"


def test_a_neighbour_gives_context_only_within_its_source(project, olga, either_way):
    save(project, olga, "Try the blue drawer.", source="before")
    save(
        project,
        olga,
        "Where is the spare key?",
        "Under the flowerpot.",
        "Fine. Where is the spare key now?",
        source="a",
    )
    save(project, olga, "Behind the radiator.", *CHATTER, source="after")
    run_jobs("embed_notes")
    top = found(project, "spare key")[:3]
    assert "Under the flowerpot." in top
    assert not {"Behind the radiator.", "Try the blue drawer."} & set(top)


@pytest.mark.parametrize("asked", ["on 4 March 2025", "in March", "2025-03-05"])
def test_a_date_in_the_question_prefers_notes_from_around_then(project, olga, no_model, asked):
    save(project, olga, "2025-03-03: we tested the pump", "4 August 2025: we tested the pump, and the pump held")
    assert found(project, f"pump test {asked}")[0] == "2025-03-03: we tested the pump"


def test_filters_by_author_source_and_force(project, olga, carl, no_model):
    (minutes,) = save(project, olga, "Gate one", source="minutes")
    save(project, carl, "Gate two")
    save(project, olga, NewNote("Gate three", Force.REQUIRED))
    assert found(project, "gate", source_id=minutes.assertion.source_id) == ["Gate one"]
    assert found(project, "gate", author_id=carl.id) == ["Gate two"]
    assert found(project, "gate", force="required") == ["Gate three"]
    assert (
        found(project, "gate", force="required", author_id=carl.id) == found(project, "gate", source_id=carl.id) == []
    )


def test_the_date_filter_follows_the_time_zone(project, olga, no_model):
    with mock.patch("django.utils.timezone.now", return_value=datetime(2099, 3, 1, 23, 30, tzinfo=UTC)):
        save(project, olga, "Late note")
    first, second = date(2099, 3, 1), date(2099, 3, 2)
    assert found(project, "late", since=first, until=first) == ["Late note"]
    with timezone.override("Asia/Tokyo"):
        assert found(project, "late", until=first) == []
        assert found(project, "late", since=second, until=second) == ["Late note"]


@pytest.mark.parametrize("typed", ["me", "meet", "meeti", "the meetin"])
def test_an_unfinished_word_is_completed_while_typing(project, olga, no_model, typed):
    save(project, olga, "Weekly meeting", "Budget")
    assert found(project, typed, typing=True) == ["Weekly meeting"]


def test_searching_everywhere_covers_only_ones_own_projects(project, olga, carl, either_way):
    save(project, olga, "The kiln is hot", "Lunch is at noon")
    save(olga.space, olga, "My kiln is cold")
    save(carl.space, carl, "Carl's kiln is secret")
    run_jobs("embed_notes")
    hits = search_everywhere(person=olga, query="kiln").hits
    assert {hit.version.content for hit in hits} == {"The kiln is hot", "My kiln is cold"}


def test_related_notes_are_near_in_meaning(project, olga, embedder):
    dogs, pets, _ = save(project, olga, "Dogs are welcome on site", "Pets may come to the site", "Tax is due in May")
    run_jobs("embed_notes")
    assert related_notes(engagement=project, version=dogs) == [pets]
