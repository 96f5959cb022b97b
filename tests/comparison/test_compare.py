from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomworks.inference import local
from loomworks.inference.comparison import Excerpt, Obstacle, Standard, compare

pytestmark = pytest.mark.usefixtures("entailer")


def said(statement, evidence, standard=Standard.FOUND):
    statement, evidence = (Excerpt(each) if isinstance(each, str) else each for each in (statement, evidence))
    (found,) = compare(statement, [evidence], standard=standard)
    return found.obstacle or found.difference or found.verdict


@pytest.fixture
def model_off(settings):
    settings.ENTAILMENT_MODEL = "off"


@pytest.mark.slow
def test_precision_and_recall_on_model_labelled_pairs():
    files = [Path(__file__).with_name(name) for name in ("held_out_pairs.tsv", "tuning_pairs.tsv")]
    rows = [line.split("\t") for file in files for line in file.read_text("utf-8").splitlines()[1:]]
    marks = [
        (label == "contradiction", compare(Excerpt(new), [Excerpt(saved)], standard=Standard.FOUND)[0].contradicts)
        for label, saved, new in rows
    ]
    right = marks.count((True, True))
    assert len(marks) >= 200
    assert right / sum(flagged for _, flagged in marks) >= 0.9
    assert right / sum(labelled for labelled, _ in marks) >= 0.6


@pytest.mark.parametrize(
    ("evidence", "statement", "result"),
    [
        ("Launch is in March", "Launch is in June", "date"),
        ("The hall seats 120.", "The hall seats 90.", "number"),
        ("The deposit is $5,000.", "The deposit is €5,000.", "number"),
        ("Keep the freezer at −18 degrees.", "Keep the freezer at 18 degrees.", "number"),
        ("Store it at 8°C.", "Store it at 8°F.", "number"),
        ("Dogs are allowed.", "Dogs are not allowed.", "polarity"),
        ("Der Saal hat 120 Plätze.", "Der Saal hat 90 Plätze.", "number"),
        ("The notice period is one month.", "The notice period is 30 days.", "supported"),
        ("Réunion à Zürich", "réunion à  zürich.", "supported"),
        ("The council accepted PEP 675.", "The council rejected PEP 642.", "neither"),
        ("The council accepted PEP 675.", "The council accepted PEP 642.", "neither"),
        ("Phase 1 ends in March.", "Phase 2 ends in March.", "neither"),
        ("Launch is in March.", "Is the launch in June?", "neither"),
    ],
)
def test_words_and_figures_need_no_model(model_off, evidence, statement, result):
    assert said(statement, evidence) == result


@pytest.mark.parametrize(
    ("evidence", "statement", "result"),
    [
        ("Ana leads design", "Ben leads design", "name"),
        ("The client approved the logo.", "The client rejected the logo.", "detail"),
        ("Backups are kept for 30 days.", "We retain backups for 90 days.", "number"),
        ("The committee agreed to ban him for one year.", "He was banned for twelve months.", "supported"),
        ("Members pay £5 and guests pay £9.", "Guests pay £5.", "number"),
        ("Carla and Dev booked the band.", "Carla booked the band.", "supported"),
        ("Carla booked the band and Dev paid the deposit.", "Carla paid the deposit.", "neither"),
        ("The flight from Oslo leaves at 7:15.", "The flight to Oslo leaves at 7:15.", "neither"),
        ("Ana leads design", "Ana approves invoices", "neither"),
        ("Ben attended the kickoff.", "Carla attended the kickoff.", "neither"),
        ("Room A seats 20.", "Room B seats 40.", "neither"),
        ("The budget is €40,000.", "The travel budget is €3,000.", "neither"),
        ("The gates open at noon.", "The bar closes at 22:30.", "neither"),
        ("Item: Stage hire; Fee: £1,200", "Fee: £9,000", "neither"),
        ("The launch is in March.", "The launch is on 14 March.", "neither"),
    ],
)
def test_the_model_is_heard_only_on_one_subject(evidence, statement, result):
    assert said(statement, evidence) == result


@pytest.mark.parametrize(
    ("march", "april", "result"),
    [
        ("We have sold 40 tickets so far.", "We have sold 95 tickets so far.", "neither"),
        ("The permit has not been granted.", "The permit has been granted.", "neither"),
        ("Date: 5 March", "Date: 2 April", "neither"),
        ("The entry fee is £5.", "The entry fee is £7.", "number"),
    ],
)
def test_a_later_meeting_may_report_progress(march, april, result):
    earlier = Excerpt(march, source="March.docx", said_on="2026-03-05")
    assert said(Excerpt(april, source="April.docx", said_on="2026-04-02"), earlier, Standard.UNASKED) == result


def test_files_with_no_day_are_not_taken_for_meetings():
    new, old = Excerpt("The fee was set at £7.", source="b.md"), Excerpt("The fee was set at £5.", source="a.md")
    assert said(new, old, Standard.UNASKED) == "number"


def test_items_of_one_list_add_to_each_other():
    first, second = (Excerpt(f"The buses will leave at: {time}", source="trip.md") for time in ("9:00", "11:30"))
    assert said(second, first, Standard.UNASKED) == "neither"


def test_the_day_of_a_note_can_vouch_for_a_date():
    note = Excerpt("The board approved the new logo.", said_on="2026-03-05")
    assert said("The board approved the new logo in March 2026.", note) == "supported"
    assert said("The board approved the new logo in May 2026.", note) == "neither"
    assert said("The fair is on 6 June 2026.", Excerpt("The fair is on 6 June.", said_on="2026-03-05")) == "supported"
    assert said("The fair is on 6 June 2027.", Excerpt("The fair is on 6 June.", said_on="2026-03-05")) == "neither"
    assert said("The fair is on 5 March.", Excerpt("The fair is on.", said_on="2026-03-05")) == "neither"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The motion was proposed by Ana.", "The motion was proposed by Ben."),
        ("It is due in March.", "It is due in June."),
        ("Open issues are listed at https://example.org/a", "Open issues are listed at https://example.org/b"),
    ],
)
def test_minutes_say_like_things_of_different_items(one, other):
    assert said(Excerpt(one, source="March.docx"), Excerpt(other, source="March.docx"), Standard.UNASKED) == "neither"


def test_the_english_model_never_sees_another_language(monkeypatch):
    monkeypatch.setattr(local.Entailer, "probabilities", lambda *_: pytest.fail("It was asked."))
    german = "Der Vorstand hat den Haushalt für das nächste Jahr genehmigt."
    assert said("Der Vorstand hat den Haushalt für das nächste Jahr abgelehnt.", german) == Obstacle.LANGUAGE
    assert said("The Vorstand rejected the budget.", german) == Obstacle.LANGUAGE


def test_it_says_when_the_model_is_missing(model_off):
    assert said("The client rejected the logo.", "The client approved the logo.") == Obstacle.NO_MODEL


@pytest.mark.parametrize("text", ["9" * 5000 + "th", "Open at mıdnıght", "预" * 20_000, "...", "€"], ids=len)
def test_odd_text_settles_nothing(text):
    assert said(text, "Launch is in March") in ("neither", Obstacle.LANGUAGE)


WORDS = "the is not 3 1st may May € k twenty one 9:30 noon Q1 A room ; : . ? , Ana 预 2027-01-01 working day ² ſ İ"
texts = st.text(max_size=40) | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join)


@settings(max_examples=100)
@given(texts.filter(bool), texts, st.sampled_from(Standard))
def test_a_verdict_points_at_words_of_the_evidence_and_no_text_contradicts_itself(one, other, standard):
    found, itself = compare(Excerpt(one), [Excerpt(other), Excerpt(one)], standard=standard)
    assert (found.verdict == "neither") == (other[found.span[0] : found.span[1]] == "")
    assert itself.supports or standard == Standard.RULE


@settings(max_examples=60)
@given(st.integers(2, 10**7), st.integers(2, 10**7))
def test_two_sums_agree_only_when_they_are_equal(one, other):
    assert said(f"The fee is £{one:,}.", f"The fee is {other} pounds.") == ("supported" if one == other else "number")
    assert said(f"The fee is £{one:,}.", f"The fee is {one} pounds.") == "supported"


def test_a_figure_belongs_to_the_date_at_the_head_of_its_column():
    row = Excerpt("Bank balance; 31/05/2026: $5857.42; 30/04/2026: $4489.26", is_row=True)
    assert said("The bank balance on 31 May 2026 was $5857.42.", row) == "supported"
    assert said("The bank balance on 31 May 2026 was $4489.26.", row) == "number"


def test_work_that_is_still_to_do_is_not_supported_by_the_work_done_beside_it():
    minute = (
        "The Chairman reported that he had cleared the brambles and weeds around the bins on the green. "
        "They have still to clear the brambles around the bench, this will be done in the next few days."
    )
    assert said("The brambles around the bench have been cleared.", minute) != "supported"
