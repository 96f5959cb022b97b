import pytest

from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.review import find_gaps

CLEAR = {name: part.example for name, part in PARTS.items()}


def test_an_empty_brief_lacks_every_part():
    assert [(gap.part, gap.kind) for gap in find_gaps({})] == [(name, "missing") for name in PARTS]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("purpose", "New website"),
        ("purpose", "Sort out the stock room, the van, etc."),
        ("audience", "Everyone."),
        ("voice", "TBD"),
        ("constraints", "We have a tight budget"),
        ("success", "Customers are happier"),
    ],
)
def test_vague_words_are_questioned(part, text):
    assert [(gap.part, gap.kind) for gap in find_gaps(CLEAR | {part: text})] == [(part, "unclear")]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("purpose", "在六月之前把车间搬到港口"),
        ("audience", "Everyone on the night shift"),
        ("voice", "Formal"),
        ("constraints", "A tight budget of £4,000"),
        ("constraints", "None"),
        ("success", "20% more bookings"),
    ],
)
def test_clear_words_are_left_alone(part, text):
    assert find_gaps(CLEAR | {part: text}) == []
