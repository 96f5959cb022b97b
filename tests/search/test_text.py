from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loomworks.language.dates import NamedDate, named_dates
from loomworks.language.periods import relative_days
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import content_terms, terms
from rooms.memory.search.highlights import excerpt, matching_spans, pieces


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Zürich", "zurich"),
        ("Zu\u0308rich", "ZÜRICH"),
        ("Łódź", "lodz"),
        ("Straße", "strasse"),
        ("approved", "approving"),
        ("bought", "buy"),
        ("Ana’s", "ana"),
        ("AB-12", "ab12"),
        ("ＡＢ１２", "AB12"),
        ("40,000", "40000"),
        ("项目预算已经批准", "预算"),
        ("ПРИВЕТ", "привет"),
    ],
)
def test_a_word_is_found_however_it_is_typed(written, typed):
    assert terms(typed)
    assert set(terms(typed)) <= set(terms(written))


def test_stop_words_are_dropped_unless_they_are_names_in_capitals():
    assert content_terms("Who runs IT, and is it in C++?") == ["run", "it", "c++"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 3rd March, 2026", [NamedDate(2026, 3, 3)]),
        ("Sept. 14 2025", [NamedDate(2025, 9, 14)]),
        ("2026-03-03", [NamedDate(2026, 3, 3)]),
        ("in May", [NamedDate(0, 5, 0)]),
        ("June 2024 or 2025", [NamedDate(2024, 6, 0), NamedDate(2025, 0, 0)]),
        ("Jan may march", []),
    ],
)
def test_dates_are_read(text, expected):
    assert named_dates(text) == expected


def test_last_week_is_a_calendar_week():
    assert relative_days("Last week?", today=date(2026, 3, 4)) == [(date(2026, 2, 23), date(2026, 3, 1))]


def test_a_long_notes_excerpt_shows_its_match():
    shown = excerpt("Filler words here. " * 100 + "valve code ZX91", {"zx91"})
    assert shown[0].text.startswith("… ")
    assert shown[-1] == ("ZX91", True)


@given(st.text())
def test_marking_and_splitting_lose_nothing(text):
    assert "".join(piece.text for piece in pieces(text, matching_spans(text, set(terms(text))))) == text
    assert "".join("".join(text[a:b] for a, b in sentence_spans(text)).split()) == "".join(text.split())
