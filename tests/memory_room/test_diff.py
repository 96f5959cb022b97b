from hypothesis import given, settings
from hypothesis import strategies as st

from rooms.memory.room.diff import word_diff


def marked(old, new):
    marks = {"same": "{}", "removed": "[-{}]", "added": "[+{}]"}
    return "".join(marks[run.change].format(run.text) for run in word_diff(old, new))


def test_only_the_changed_words_are_marked():
    assert marked("Launch is in March.", "Launch is in June.") == "Launch is in [-March][+June]."
    assert marked("It costs 1,200 in all", "It costs 1,500 in all") == "It costs [-1,200][+1,500] in all"
    assert marked("预算已批准", "预算未批准") == "预算[-已][+未]批准"


def test_a_changed_phrase_is_one_change():
    assert marked("Ask Ana Silva first", "Ask Ben Okoro first") == "Ask [-Ana Silva][+Ben Okoro] first"


def test_two_long_unlike_texts_are_shown_as_replaced():
    assert [run.change for run in word_diff("a b " * 5000 + "x", "c b " * 5000 + "y")] == ["removed", "added"]


@settings(derandomize=True, deadline=None)
@given(st.text("ab 1,.\n预"), st.text("ab 1,.\n预"))
def test_both_versions_can_be_read_back(old, new):
    runs = word_diff(old, new)
    assert "".join(run.text for run in runs if run.change != "added") == old
    assert "".join(run.text for run in runs if run.change != "removed") == new
