import pytest

from loomworks.inference.comparison import Excerpt, Standard, compare
from rooms.considerations.findings import constraints_in

pytestmark = pytest.mark.usefixtures("entailer")

# A constraint, a text that breaks it, and one on the same subject that does not.
CASES = [
    ("The budget must stay under €50,000.", "The total cost is €62k.", "The total cost is €48,000."),
    ("Spending is capped at €50,000.", "The quote is €62,000, not including VAT.", "Ticket income was €80,000."),
    ("Talks last at most 20 minutes.", "The opening talk is 1 hour.", "Lunch lasts 45 minutes."),
    ("No more than 80 guests.", "We invited 120 guests.", "We ordered 120 chairs."),
    ("Keep at least 3 backups.", "We keep 2 backups.", "We keep 5 backups."),
    ("Launch by 1 March 2027.", "The launch is on 5 June 2027.", "The launch is on 5 February 2027."),
    ("No cloud services or tracking.", "Photos go to a cloud service.", "We will not use a cloud service."),
    ("Do not use Redis.", "The queue runs on Redis.", "We ruled out Redis."),
    ("Alcohol is not allowed.", "The bar serves alcohol.", "Is alcohol served?"),
    ("Backups must be encrypted.", "The backups are not encrypted.", "The backups are encrypted nightly."),
    ("Data must be hosted in Germany.", "Customer data is hosted in Ohio.", "Data is hosted in Bonn, Germany."),
    ("Customer data must not leave the office.", "Customer data leaves the office weekly.", "Ana leaves the office."),
]


def breached(constraints, text):
    found = compare(Excerpt(text), [Excerpt(each) for each in constraints], standard=Standard.RULE)
    return [constraint for constraint, each in zip(constraints, found, strict=True) if each.contradicts]


@pytest.mark.parametrize(("constraint", "breaking", "keeping"), CASES)
def test_a_breach_is_told_from_its_neighbour(constraint, breaking, keeping):
    assert breached([constraint], breaking) == [constraint]
    assert breached([constraint], keeping) == []


def test_no_constraint_breaks_itself_or_another():
    constraints = [case[0] for case in CASES]
    assert [text for text in constraints if breached(constraints, text)] == []


def test_constraints_are_split_by_line_and_sentence():
    assert constraints_in("- No cloud. Use euros.\n\n2. Launch by May") == ["No cloud.", "Use euros.", "Launch by May"]
