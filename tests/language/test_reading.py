from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import NamedDate, find_dates, named_dates, without_dates, writes_day_first
from loomworks.language.detection import language_of, reads_as_english
from loomworks.language.identifiers import find_identifiers, identifier_keys, mentions
from loomworks.language.negation import find_negations, is_denied, is_negated
from loomworks.language.obligation import force_of, obligation
from loomworks.language.periods import days_asked_about, due_day, find_periods
from loomworks.language.sentences import sentence_spans, sentences
from loomworks.language.times import find_times

WEDNESDAY = date(2024, 3, 6)


@pytest.mark.parametrize(
    "expected",
    [
        ["Ask Mrs. Patel or J. Smith.", "Prof. Lee agrees."],
        ["It weighs approx. 5 kg.", "Am 8. März 2021 kam es an."],
        ["We shipped v2.2.1 on 3 Oct. 2022, e.g. to Leeds.", "Good."],
        ["It is on GOV.UK now.", "Look."],
        ["1. Book the hall.", "Then pay."],
        ["会议在周五。", "请准时！"],
        ["We counted 12.", "May we go?"],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_list_item_ends_a_sentence_and_a_wrapped_line_does_not():
    text = "Bring these\nthings\n- a tent\n- a stove"
    assert sentences(text) == ["Bring these\nthings", "- a tent", "- a stove"]
    assert sentences(text, by_line=True) == text.split("\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("On 3 May 2024 the lease was signed", [(2024, 5, 3)]),
        ("Sept. 3rd, 2021 and March 8", [(2021, 9, 3), (0, 3, 8)]),
        ("December 1,2023", [(2023, 12, 1)]),
        ("Item 2 March 8, 2021", [(2021, 3, 8)]),
        ("8. März 2021, 3 de mayo de 2024, 1er août 2020", [(2021, 3, 8), (2024, 5, 3), (2020, 8, 1)]),
        ("2021-03-update.md, minutes_20210308.md", [(2021, 3, 0), (2021, 3, 8)]),
        ("2024年5月3日 25/04/2026 3-Mar-24", [(2024, 5, 3), (2026, 4, 25), (2024, 3, 3)]),
        ("by 10/16, with a 2/3 majority: https://example.org/2022/10/03/a", [(0, 10, 16)]),
        ("in May, and in 2021", [(0, 5, 0), (2021, 0, 0)]),
        ("We may march. Ask Jan or Julio. Up to 3 may attend.", []),
        ("Python 3.11.10, $2000, 2000 chairs, INV-2024, 30 February", []),
    ],
)
def test_dates(text, expected):
    assert named_dates(text) == [NamedDate(*parts) for parts in expected]
    assert len(without_dates(text)) == len(text)


def test_an_ambiguous_date_is_settled_only_by_the_writers_habit():
    [written] = find_dates("Due 03/04/2026")
    assert (written.named, written.readings) == (None, (NamedDate(2026, 4, 3), NamedDate(2026, 3, 4)))
    assert due_day("Due 03/04/2026", said_on=WEDNESDAY) is None
    assert find_dates("03/04/2026", day_first=writes_day_first(["04/25/2026"]))[0].named == NamedDate(2026, 3, 4)
    assert writes_day_first(["04/25/2026", "25/04/2026"]) is None


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Ben to send it by Friday", "2024-03-08"),
        ("by Wednesday", "2024-03-13"),
        ("by next Friday", "2024-03-15"),
        ("by Friday 3 May", "2024-05-03"),
        ("Send the 1 March minutes by the end of the month", "2024-03-31"),
        ("next month", "2024-04-30"),
        ("within two weeks", "2024-03-20"),
        ("by 5 January", "2025-01-05"),
        ("by the 15th.", "2024-03-15"),
        ("Draft the 2024 budget", None),
        ("Circulate the minutes of 7 February", None),
        ("Circulate the figures from last week", None),
    ],
)
def test_due_days(text, day):
    assert due_day(text, said_on=WEDNESDAY) == (day and date.fromisoformat(day))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("What did I miss in November?", "2023-11-01", "2023-11-30"),
        ("Q3 2023", "2023-07-01", "2023-09-30"),
        ("last March", "2023-03-01", "2023-03-31"),
        ("since 1 October 2023", "2023-10-01", "2024-03-06"),
        ("between March and May 2022", "2022-03-01", "2022-05-31"),
        ("in the last 30 days", "2024-02-05", "2024-03-06"),
        ("on Monday", "2024-03-04", "2024-03-04"),
    ],
)
def test_days_asked_about(text, first, last):
    assert days_asked_about(text, today=WEDNESDAY) == (date.fromisoformat(first), date.fromisoformat(last))


def test_times():
    found = find_times("7pm, 19:30, 7:30, noon, 11-1pm, £7.30")
    assert [each.readings for each in found] == [
        *((time(19),), (time(19, 30),), (time(7, 30), time(19, 30))),
        *((time(12),), (time(11),), (time(13),)),
    ]


@pytest.mark.parametrize(
    ("text", "value", "unit", "bound"),
    [
        ("€50k", "50000", "EUR", "exactly"),
        ("12.500 €", "12500", "EUR", "exactly"),
        ("1.234,56 EUR", "1234.56", "EUR", "exactly"),
        ("It must not exceed $1.5m", "1500000", "USD", "at most"),
        ("The budget cap is £9,000", "9000", "GBP", "at most"),
        ("no fewer than two hundred and fifty chairs", "250", "chair", "at least"),
        ("about 5 m", "5", "m", "about"),
        ("−18 degrees", "-18", "°", "exactly"),
        ("38 per cent", "38", "%", "exactly"),
        ("PEP 703 got 5 votes on 3 May 2024 at 7pm", "5", "vote", "exactly"),
        ("At the 10/16 meeting, 2.5.2 and 0003 cost £5", "5", "GBP", "exactly"),
        ("No one paid £5 a month", "5", "GBP", "exactly"),
    ],
)
def test_amounts(text, value, unit, bound):
    [amount] = find_amounts(text)
    assert (amount.value, amount.unit.name, amount.bound) == (Decimal(value), unit, bound)


@pytest.mark.parametrize(
    ("one", "other", "comparable", "agree"),
    [
        ("€50k", "€50,000", True, True),
        ("one month", "30 days", True, True),
        ("5 g", "5000 mg", True, True),
        ("8°C", "46.4°F", True, True),
        ("at most 40 people", "35 people", True, True),
        ("at most 40 people", "41 people", True, False),
        ("under 40", "40", True, False),
        ("5 g", "5 mg", True, False),
        ("8°C", "8°F", True, False),
        ("$5,000", "€5,000", True, False),
        ("−18 degrees", "18 degrees", True, False),
        ("two weeks", "15 days", True, False),
        ("5 kg", "5 km", False, False),
        ("5 chairs", "5 tables", False, False),
    ],
)
def test_agreement(one, other, comparable, agree):
    [ours], [theirs] = find_amounts(one), find_amounts(other)
    assert (ours.comparable_with(theirs), ours.agrees_with(theirs)) == (comparable, agree)
    assert theirs.agrees_with(ours) == agree


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("PEP 703, INV-0042, v2.2.1, RFC 3339 and #123", ["PEP 703", "INV 42", "V 2.2.1", "RFC 3339", "# 123"]),
        ("PEPs 634, 635 and 636", ["PEP 634", "PEP 635", "PEP 636"]),
        ("PEPs 634 (https://example.org/a) and 635; Our Tool 2.5.2 works", ["PEP 634", "PEP 635", "V 2.5.2"]),
        ("PEP-0008 or PEP8, 5 in favour", ["PEP 8"]),
        ("USD 500, VAT 20%, AGM 3 March, 1.250.000", []),
    ],
)
def test_identifiers(text, keys):
    assert identifier_keys(text) == set(keys)


def test_an_identifier_is_mentioned_in_any_case_and_only_whole():
    [pep] = find_identifiers("Was PEP 58 accepted?")
    assert [mentions(text, pep) for text in ("pep-0058", "PEPs 57 and 58", "PEP 582")] == [True, True, False]
    assert [each.key for each in find_identifiers("Order 12 chairs for Room 12.")] == ["ROOM 12"]


@pytest.mark.parametrize(
    ("sentence", "negated"),
    [
        ("The hall isn’t booked", True),
        ("No dogs are allowed", True),
        ("VAT is not included", True),
        ("If it rains, we will not go", True),
        ("It costs €62,000, not including VAT", False),
        ("It passed with no objections", False),
        ("We meet on Friday, not Monday", False),
        ("Go if it is not wet", False),
        ("No more than 40 came to No. 5", False),
    ],
)
def test_negation(sentence, negated):
    assert is_negated(sentence) == negated


def test_a_denial_reaches_to_the_end_of_its_clause():
    text = "The fee, not including VAT, is due"
    assert [is_denied(text, text.index(word)) for word in ("fee", "VAT", "due")] == [False, True, False]


@pytest.mark.parametrize(
    ("sentence", "stated", "force"),
    [
        ("Helmets are mandatory", "required", "required"),
        ("No dogs are allowed", "forbidden", "required"),
        ("You shouldn't run", "discouraged", "recommended"),
        ("Helmets are not required", "optional", "optional"),
        ("You don't have to come", "optional", "optional"),
        ("Members may resign", "allowed", "optional"),
        ("It may have rained in May", None, "informative"),
        ("Must we go?", None, "informative"),
    ],
)
def test_obligation(sentence, stated, force):
    assert (obligation(sentence), force_of(sentence)) == (stated, force)


def test_short_text_is_in_no_language_and_an_english_model_may_read_it():
    assert [language_of(text) for text in ("Wurde PEP 582 angenommen?", "会议在周五", "Budget")] == ["de", "zh", None]
    assert all(map(reads_as_english, ["and for 682", "Budget", "Zoë Müller, José García", "Helmets are mandatory"]))
    assert not any(map(reads_as_english, ["Die Halle fasst 120 Personen", "Да", "¿Quién ganó?"]))


PIECES = "3|03|29|2024|0|12,500|.|,|/|-|:| | |\n|May|Feb|by |next |Friday|Q4|"
PIECES += "€|k|m|°F|one|a |PEP|#|v|not |pm|İ|ſ|²|٣|。|\ud800"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_any_text_gives_spans_in_order_and_sentences_lose_nothing(text):
    finders = (find_dates, find_times, find_amounts, find_identifiers, lambda text: find_periods(text, today=WEDNESDAY))
    for find in finders:
        edges = [0, *(edge for found in find(text) for edge in (found.start, found.end)), len(text)]
        assert edges == sorted(edges)
    assert all(found.start < found.end for found in find_negations(text))
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())
