import pytest

from loomworks.inference.comparison import Excerpt, find_quotation
from loomworks.inference.comparison.statements import Cited, Fault, check_statements

pytestmark = pytest.mark.usefixtures("entailer")

NOTES = {
    1: "The budget is 40,000 euros. Ana approves invoices.",
    2: "The venue is Hall B, a short walk from the station.",
    3: "Dogs are not allowed in the hall.",
    4: "The launch is on 3 March 2026 and the review on 5 June.",
    5: "The council has five members. Boiler serial is K-7731.",
    6: "项目预算已经批准",
    7: "After a long debate the board approved the new logo. The dose is 5 mg. The roof will cost €50k.",
    8: "Ana reports to Ben. Carla booked the band and Dev paid the deposit.",
    9: "Der Vorstand hat den Haushalt für das nächste Jahr genehmigt.",
}


def fault_in(text, quotation, cited, person=None):
    notes = [Excerpt(NOTES[number]) if number in NOTES else None for number in cited]
    return check_statements([Cited(text, quotation, notes)], person=person)[0]


@pytest.mark.parametrize(
    ("text", "quotation", "cited"),
    [
        ("The budget is €40000.", "budget is 40,000 euros", [1]),
        ("Invoices are approved by Ana.", "Ana  approves\ninvoices", [1]),
        ("No, dogs aren’t allowed in the hall.", "Dogs are not allowed", [3]),
        ("The launch is on March 3rd.", "launch is on 3 March 2026", [4]),
        ("The launch is on 2026-03-03.", "launch is on 3 March 2026", [4]),
        ("The council has 5 members.", "five members", [5]),
        ("The boiler serial is K-7731.", "K-7731", [5]),
        ("Ana approves invoices, and the venue is Hall B.", "Hall B", [1, 2]),
        ("项目预算已经批准。", "预算已经批准", [6]),
        ("The roof will cost €50,000.", "€50k", [7]),
        ("The board approved the logo.", "approved", [7]),
    ],
)
def test_a_faithful_statement_passes(text, quotation, cited):
    assert fault_in(text, quotation, cited) is None


@pytest.mark.parametrize(
    ("text", "quotation", "cited", "fault"),
    [
        (" … ", "Hall B", [2], Fault.EMPTY),
        ("The venue is Hall B.", "Hall B", [], Fault.UNCITED),
        ("The venue is Hall B.", "Hall B", [2, 99], Fault.NOT_RETRIEVED),
        ("The venue is Hall B.", "Hall B", [1], Fault.MISQUOTED),
        ("The venue is Hall B.", "", [2], Fault.MISQUOTED),
        ("The venue is Hall B.", "enue is Hal", [2], Fault.MISQUOTED),
        ("The budget is 4000 euros.", "The budget is", [1], Fault.NUMBER),
        ("The budget is 40,000 dollars.", "The budget is", [1], Fault.NUMBER),
        ("The budget is -40,000 euros.", "The budget is", [1], Fault.NUMBER),
        ("The council has six members.", "The council has", [5], Fault.NUMBER),
        ("The launch is on 5 March.", "The launch is on", [4], Fault.DATE),
        ("The launch is in april.", "The launch is on", [4], Fault.DATE),
        ("The launch is on monday.", "The launch is on", [4], Fault.DATE),
        ("Bob approves invoices.", "approves invoices", [1], Fault.UNSUPPORTED),
        ("The venue is Hall A.", "The venue is Hall", [2], Fault.NAME),
        ("Boiler serial is J-7731.", "Boiler serial is", [5], Fault.NAME),
        ("The venue is not Hall B.", "The venue is Hall B", [2], Fault.UNSUPPORTED),
        ("Dogs are allowed in the hall.", "Dogs are not allowed", [3], Fault.UNSUPPORTED),
        ("Dogs are allowed in the hall.", "allowed in the hall", [3], Fault.UNSUPPORTED),
        ("Dogs are allowed in the hall.", "Dogs are", [3], Fault.UNSUPPORTED),
        ("预算没批准", "预算已经批准", [6], Fault.UNCHECKED),
        ("After a long debate the board rejected the new logo.", "the new logo", [7], Fault.UNSUPPORTED),
        ("The dose is 5 g.", "The dose is", [7], Fault.NUMBER),
        ("Ben reports to Ana.", "reports to", [8], Fault.UNSUPPORTED),
        ("Dev booked the band and Carla paid the deposit.", "booked the band", [8], Fault.UNSUPPORTED),
        ("We have emailed the report about the venue.", "The venue", [2], Fault.UNSUPPORTED),
    ],
)
def test_an_unfaithful_statement_is_dropped(text, quotation, cited, fault):
    assert fault_in(text, quotation, cited) is fault


def test_a_quotation_is_located_in_the_notes_own_spelling():
    assert find_quotation("it's  late", "Now it’s\nlate.") == (4, 13)


def test_without_the_model_only_the_notes_own_words_pass(settings):
    settings.ENTAILMENT_MODEL = "off"
    assert fault_in("The budget is €40,000.", "The budget", [1]) is None
    assert fault_in("Invoices are approved by Ana.", "Ana approves", [1]) is Fault.UNCHECKED


@pytest.mark.parametrize(
    ("relation", "quotation", "fault"),
    [("supported", "genehmigt", None), ("supported", "erfunden", Fault.UNCHECKED), ("neither", "", Fault.UNSUPPORTED)],
)
def test_claude_judges_another_language_and_must_quote(fake_model, olga, relation, quotation, fault):
    fake_model.reply({"judgments": [{"pair": 0, "relation": relation, "quotation": quotation}]})
    assert fault_in("Der Haushalt wurde vom Vorstand genehmigt.", "den Haushalt", [9], olga) is fault
