from rooms.memory.uploads.selectors import passages_of
from tests.uploads.steps import held, upload

PASSAGE = (
    "After a long discussion about the tides, the weather and the state of the old pier, the committee agreed that "
    "the regatta starts at 14:00, which leaves the morning free for the market and gives the harbour office time to "
    "move the visiting boats to the outer moorings."
)
QUOTATION = "the regatta starts at 14:00"


def test_only_a_fact_that_the_server_finds_in_the_passage_is_held(project, olga, fake_model):
    proposals = [
        (1, "The regatta starts at 14:00.", QUOTATION),
        (1, "The regatta starts at 15:00.", QUOTATION),
        (1, "The market is free.", "the market is free"),
        (9, "The regatta starts at 14:00.", QUOTATION),
    ]
    fake_model.reply({"facts": [{"passage_number": n, "fact": f, "quotation": q} for n, f, q in proposals]})
    read = upload(project, olga, "minutes.txt", PASSAGE, shorter_facts=True)
    assert held(project) == [PASSAGE, "The regatta starts at 14:00."]
    fact = passages_of(read)[1]
    assert (fact.quoted, fact.version.assertion.locator) == (QUOTATION, "shortened by the model from #1")
    assert "3 more" in read.warnings[0]


def test_the_passages_stand_when_the_model_fails(project, olga, fake_model):
    fake_model.always("not JSON")
    read = upload(project, olga, "minutes.txt", PASSAGE, shorter_facts=True)
    assert (read.state, held(project)) == ("done", [PASSAGE])
    assert "shorter facts were not drawn" in read.warnings[0]


def test_a_file_goes_to_the_model_only_when_that_is_asked_for(project, olga, fake_model):
    upload(project, olga, "minutes.txt", PASSAGE)
    assert fake_model.requests == []
