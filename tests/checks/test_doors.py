import pytest
from django.urls import reverse

from companion.language.check_requests import text_to_check
from companion.turns import take_turn
from loomworks.inference import local
from rooms.memory.selectors import held_versions
from rooms.shaping.decisions import editing
from rooms.shaping.selectors import blocks_of
from tests.delegation.making import agent_of
from tests.delegation.test_mcp import post
from tests.shaping.drafting import draft, seen
from tests.support import acting, api_as, api_path, correct, run_jobs, save, signed_in

pytestmark = pytest.mark.usefixtures("entailer")
SEATS = "The hall seats 120."


@pytest.fixture
def note(project, olga):
    return save(project, olga, SEATS)[0]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("check this against the record: Doors open at 7.", "Doors open at 7."),
        ("Could you check this draft against our notes?\nConfirm #1", "Confirm #1"),
        ("Please fact-check: It is free.", "It is free."),
        ("Check “It is free” against the record", "It is free"),
        ("Check this against the record", ""),
        ("Check the boiler every Monday", None),
        ("Check this against the record of deliveries each week", None),
    ],
)
def test_a_request_to_check_is_told_from_a_fact(message, text):
    assert text_to_check(message) == text


def test_chat_checks_and_holds_nothing(project, olga, note, monkeypatch):
    def say(text):
        return take_turn(actor=acting(olga), message=f"Check this against the record: {text}", engagement_id=project.id)

    turn = say("The hall seats 90. Note to self: rent is due.")
    assert f"Contradicted: “The hall seats 90.” #1 says “{SEATS}”" in turn.reply
    assert (turn.changed, turn.sources[0]["display_number"]) == (False, 1)
    assert not held_versions(project) and not held_versions(olga.space)
    assert "checking" in signed_in(olga).get(say(f"{SEATS}\n" * 21).buttons[0]["url"]).text
    monkeypatch.setattr(local, "model_status", lambda role: local.ModelStatus(role, "downloading"))
    assert say(SEATS).reply.startswith("Nothing is checked yet")


def test_an_agent_checks_its_draft_and_its_person_cannot_read_it(project, olga, note):
    agent = agent_of(project, olga)

    def call(name, **arguments):
        return post(agent, "tools/call", name=name, arguments=arguments).json()["result"]["structuredContent"]

    (sentence,) = call("check_text", text="The hall seats 90.")["sentences"]
    assert (sentence["verdict"], sentence["sources"][0]["quotation"]) == ("contradicted", SEATS)
    check_id = call("check_text", text=f"{SEATS}\n" * 21)["check_id"]
    run_jobs("check_text")
    assert [each["verdict"] for each in call("read_check", check_id=check_id, offset=19)["sentences"]] == [
        "supported"
    ] * 2
    assert api_as(olga).get(api_path(project, f"/checks/{check_id}")).status_code == 404


def test_a_persons_edit_is_checked_in_the_review_against_the_notes_as_they_are(project, olga, note):
    shape = draft(project, olga)
    block = blocks_of(shape).get(text=SEATS)
    page, fragment = (
        reverse("shaping:shape", args=[project.id, shape.id]),
        reverse("shaping:block_check", args=[project.id, shape.id, block.id]),
    )
    assert fragment not in signed_in(olga).get(page).text
    editing.edit_block(seen(shape, olga), block_id=block.id, text="The hall seats 150.")
    assert fragment in signed_in(olga).get(page).text
    assert "Contradicted" in signed_in(olga).get(fragment).text
    correct(note, olga, "The hall seats 150.")
    found = api_as(olga).get(api_path(project, f"/shapes/{shape.id}/blocks/{block.id}/check")).json()
    assert found["sentences"][0]["verdict"] == "supported"
