"""What is said goes where it was meant: the right space, the right note, the right project, and once."""

import pytest
from django.urls import reverse

from companion.language.privacy import confided
from companion.models import Proposal
from companion.wording import Say
from delegation.grants.decisions import give_grant
from delegation.grants.models import Grant
from delegation.grants.selectors import standing_grants
from delegation.grants.terms import Capability
from loomworks.engagements.models import Engagement
from loomworks.teams.creation import create_engagement
from rooms.memory.selectors import held_versions, standing_versions
from tests.support import signed_in

HTMX = {"HX-Request": "true"}


def held(engagement):
    return [version.content for version in held_versions(engagement)]


@pytest.mark.parametrize("hint", [None, "add_knowledge"])
@pytest.mark.parametrize(
    "message",
    [
        "Save to my space: {}",
        "Take a private note: {}",
        "Personal: {}",
        "Just between us, {}",
        "Could you note privately that {}?",
        "{}, but keep that to yourself.",
        "{} (private)",
        "Save {} to my space",
    ],
)
def test_words_that_ask_for_privacy_choose_your_space(scene, message, hint):
    turn = scene.say(message.format("the club is owed £300"), hint)
    assert (held(scene.person.space), held(scene.project)) == (["the club is owed £300"], [])
    assert "Your space" in turn.reply and turn.classified_by in ("pattern", "hint")


@pytest.mark.parametrize(
    "message",
    [
        "Private hire costs £40",
        "Personal protective equipment is required",
        "Between us we raised £300",
        "The cost is split between us",
        "Keep private data encrypted",
        "Record privately owned boats in the ledger",
        "Events may be public, private",
        "Between us, what is the budget?",
        "Go to my space",
    ],
)
def test_the_same_words_in_an_ordinary_sentence_do_not(message):
    assert confided(message) is None


@pytest.mark.parametrize("message", ["Forget that Mum's care home is Oak Lodge", "Forget Mum's care home"])
def test_forgetting_what_is_not_there_holds_nothing(scene, message):
    turn = scene.say(message)
    assert (turn.wording, turn.changed) == (Say.NOTHING_TO_FORGET.name, False)


@pytest.mark.parametrize(("message", "in_space"), [("Save that", False), ("Save that to my space", True)])
def test_that_is_the_fact_which_was_just_not_understood(scene, message, in_space):
    scene.said()
    scene.say("Marquee green, ropes extra", "general_conversation")
    scene.say("Thanks", "general_conversation")
    assert scene.say(message).wording == Say.NOTE_HELD.name
    assert held(scene.person.space if in_space else scene.project)[-1] == "Marquee green, ropes extra"
    assert not standing_versions(scene.project)


def test_a_question_between_does_not_change_what_that_means(scene):
    scene.arrange("said asked")
    assert scene.say("Save that").wording == Say.NOTES_SAVED.name


def test_a_button_holds_once_and_is_gone_after_a_reload(scene):
    unsure, client = scene.say("Marquee green", "general_conversation"), signed_in(scene.person)
    hold_it, hold_in_space = (reverse("companion:choose", args=[unsure.id, choice]) for choice in (0, 2))
    assert hold_it in client.get(reverse("companion:panel")).text
    replies = [client.post(button, headers=HTMX).text for button in (hold_it, hold_it, hold_in_space)]
    assert [Say.ALREADY_HELD.text in reply for reply in replies] == [False, True, True]
    assert (held(scene.project), held(scene.person.space)) == (["Marquee green"], [])
    assert hold_it not in client.get(reverse("companion:panel")).text


@pytest.mark.parametrize("follows", [True, False])
def test_after_starting_a_project_every_reply_is_about_one_project(scene, follows):
    started = scene.say("Create a project called Orchard")
    orchard = Engagement.objects.get(name="Orchard")
    assert started.go_to == reverse("memory:room", args=[orchard.id])
    scene.open = orchard if follows else scene.project
    scene.say("No more questions")
    scene.say("Where am I?")
    for message, hint in (
        ("The van is blue.", "add_knowledge"),
        ("Read the brief back", "review_project_draft"),
        ("Finalise anyway", None),
    ):
        assert scene.open.name in scene.say(message, hint).reply
    assert (Engagement.objects.get(id=orchard.id).state == Engagement.State.ACTIVE) == follows


@pytest.fixture
def fair(scene):
    return create_engagement(name="Spring Fair", actor=scene.actor)


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("You may no longer draft in Spring Fair", ["Harbour Festival"]),
        ("In spring fair, you can't draft specifications any more", ["Harbour Festival"]),
        ("Revoke your permissions for the Spring Fair project", ["Harbour Festival"]),
        ("You may no longer draft here", ["Spring Fair"]),
        ("You may no longer draft specifications", []),
        ("You may no longer draft specifications in Sprng Fair", ["Spring Fair", "Harbour Festival"]),
    ],
)
def test_a_permission_is_taken_back_only_in_the_project_named(scene, fair, message, left):
    for project in (scene.project, fair):
        give_grant(actor=scene.actor, capability=Capability.PRODUCE_SPECIFICATION, scope_id=project.id)
    scene.say(message)
    if Proposal.objects.exists():
        scene.say("yes")
    assert [grant.scope_name for grant in standing_grants(person=scene.person)] == left


@pytest.mark.parametrize(
    ("message", "scopes"),
    [
        ("You can draft in Spring Fair", ["Spring Fair"]),
        ("For spring fair, you can draft specifications", ["Spring Fair"]),
        ("You can draft specs in this project", ["Harbour Festival"]),
        ("In every project, you can draft specs", [None]),
        ("You can draft specs if Ana agrees", ["Harbour Festival"]),
        ("You can draft specs in Autumn Gala", []),
        ("You can draft specs for the fair", []),
        ("You can draft specs, except in Spring Fair", []),
        ("You can draft specs in Spring Fair and Harbour Festival", []),
    ],
)
def test_a_permission_is_for_the_project_named_or_for_none(scene, fair, message, scopes):
    turn = scene.say(message)
    names = {scene.project.id: "Harbour Festival", fair.id: "Spring Fair", None: None}
    assert [names[grant.scope_id] for grant in Grant.objects.all()] == scopes
    assert scopes or "which project" in turn.reply
