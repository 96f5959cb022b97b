"""Changing an action from chat."""

from datetime import date

import pytest

from companion.wording import Say
from loomworks.record.models import Event
from rooms.memory.readings import events
from rooms.memory.readings.selectors import entries
from tests.companion.scene import everything_stored
from tests.support import run_jobs, save


@pytest.fixture(autouse=True)
def minuted(scene):
    scene.minuted()


def states(scene):
    return [each.state for each in entries(scene.project, "action")]


def test_an_action_is_closed_by_the_person_and_can_be_reopened(scene):
    turn = scene.say("Mark the RFC 3339 action as done")
    assert states(scene) == ["open", "open", "done"]
    event = Event.objects.get(kind=events.CLOSED.name)
    assert (event.actor_kind, event.responsible, event.channel) == ("person", scene.person, "chat")
    scene.say(turn.buttons[0]["say"])
    assert states(scene) == ["open"] * 3


def test_an_action_is_reassigned_and_redated(scene):
    scene.say("Give Ben's marquee action to me")
    scene.say("Push that action to 14 June 2030")
    scene.say("Reassign the action to insure the marquee to Dr Okafor")
    first, second, _ = entries(scene.project, "action")
    assert (first.owner_member, first.due_on, second.owner) == (scene.person, date(2030, 6, 14), "Dr Okafor")


def test_only_a_plain_instruction_with_one_target_changes_an_action(scene):
    before = everything_stored()
    for message in (
        "Mark the marquee action as done",
        "Mark the RFC 3340 action as done",
        "Can you mark the RFC 3339 action as done?",
        "Mark the RFC 3339 action as done?",
        "Don't close the RFC 3339 action",
        "Close the RFC 3339 action if it is",
        "Close the RFC 3339 action once Ben agrees",
        "Ana said “close the RFC 3339 action”",
        "The RFC 3339 action is done",
        "Close all actions",
        "Close it",
        "Give the RFC 3339 action to Ana or Ben",
        "Give the RFC 3339 action to Friday",
        "Move the RFC 3339 action to Friday at the earliest",
        "sort it out",
    ):
        assert not scene.say(message, "update_action").changed, message
    assert everything_stored() == before


def test_each_button_names_one_action_even_of_several_in_a_note(scene):
    save(scene.project, scene.person, "Action: Ben to paint the gate. Action: Ana to oil the gate.")
    run_jobs("read_notes")
    turn = scene.say("Close the gate action")
    assert turn.wording == Say.WHICH_ACTION.name
    assert "Ana to oil" in scene.say(turn.buttons[0]["say"]).reply
    assert states(scene) == ["open", "open", "open", "open", "done"]


def test_a_note_said_in_chat_may_give_its_day_and_a_source_shows_it(scene):
    scene.say("On 4 March 2024 we signed the lease.", "add_knowledge")
    scene.say("Save that")
    run_jobs()
    (source,) = scene.say("Did we sign the lease?").sources
    assert (source["said_on"], source["label"]) == ("2024-03-04", "#4 · 4 March 2024")
