from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.memory.conflicts.judge import DUPLICATE, Verdict, judge


def flags_on(file):
    """(whether it is labelled a contradiction, whether it was flagged) for each model-labelled pair."""
    rows = [line.split("\t") for line in Path(__file__).with_name(file).read_text("utf-8").splitlines()[1:]]
    verdicts = [(label, judge(new=new, saved=saved)) for label, saved, new in rows]
    return [(label == "contradiction", bool(verdict and verdict != DUPLICATE)) for label, verdict in verdicts]


@pytest.mark.parametrize("file", ["held_out_pairs.tsv", "tuning_pairs.tsv"])
def test_precision_and_recall(file):
    flags = flags_on(file)
    right = flags.count((True, True))
    precision = right / sum(flagged for _, flagged in flags)
    recall = right / sum(labelled for labelled, _ in flags)
    print(f"{file}: {len(flags)} pairs, precision {precision:.2f}, recall {recall:.2f}")
    assert len(flags) >= 100
    assert precision >= 0.85
    assert recall >= 0.7


@pytest.mark.parametrize(
    ("saved", "new", "verdict"),
    [
        ("Launch is in March", "Launch is in June", Verdict("contradiction", "date")),
        ("The hall seats 120.", "The hall seats 90.", Verdict("contradiction", "number")),
        ("Ana leads design", "Ben leads design", Verdict("contradiction", "name")),
        ("Dogs are allowed.", "Dogs are not allowed.", Verdict("contradiction", "polarity")),
        ("The trial lasts two weeks.", "The trial lasts 14 days.", DUPLICATE),
        ("Réunion à Zürich", "réunion à  zürich.", DUPLICATE),
        ("Ana leads design", "Ana approves invoices", None),
        ("Ana reports to Ben.", "Ben reports to Ana.", None),
        ("Room A seats 20.", "Room B seats 40.", None),
        ("Launch is in March.", "Is the launch in June?", None),
    ],
)
def test_verdicts(saved, new, verdict):
    assert judge(new=new, saved=saved) == verdict


@pytest.mark.parametrize("text", ["9" * 5000 + "th", "Open at mıdnıght", "预" * 20_000, "...", "€"], ids=len)
def test_odd_text_cannot_stop_the_check(text):
    assert judge(new=text, saved="Launch is in March") is None


WORDS = "the is not 3 1st may May € k twenty one 9:30 noon Q1 A room ; : . ? , Ana 预 2027-01-01 working day ² ſ İ"
texts = st.text(max_size=40) | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts, texts)
def test_any_text_is_judged_and_repeats_itself(one, other):
    assert judge(new=one, saved=other) in (None, DUPLICATE) or one != other
    assert judge(new=one, saved=one) == DUPLICATE
