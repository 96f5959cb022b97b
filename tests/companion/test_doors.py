"""The API, the panel's fragments, the admin and the eraser."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from companion.models import Conversation, Proposal, Turn
from companion.turns import MESSAGE_LIMIT
from companion.views import TURNS_PER_PAGE
from loomworks.teams.creation import create_person
from loomworks.teams.decisions.membership import leave_engagement
from rooms.memory.selectors import held_versions, standing_versions
from tests.archive.erasing import erase_note, erase_project
from tests.companion.scene import Scene, everything_stored
from tests.support import acting, api_as, signed_in

HTMX = {"HX-Request": "true"}


def converse(person, project, message, **more):
    return api_as(person).post("/operator/converse", {"engagement_id": project.id, "message": message, **more})


def test_sources_are_null_empty_or_listed(scene, olga, project):
    assert converse(olga, project, "Where is the venue?").json()["sources"] == []
    scene.saved()
    (source,) = converse(olga, project, "Where is the venue?").json()["sources"]
    assert (source["kind"], source["item_id"]) == ("note", str(standing_versions(project).get().assertion_id))
    reply = converse(olga, project, "The van is blue.", spoken=True).json()
    assert (reply["classified_intent"], reply["changed"], reply["sources"]) == ("add_knowledge", True, None)
    assert held_versions(project).get().how == "spoken"


@pytest.mark.parametrize(
    ("message", "more", "cause"),
    [
        (" ", {}, "empty"),
        ("x" * (MESSAGE_LIMIT + 1), {}, "20,000"),
        ("a\x00b", {}, "character"),
        ("a\ud800b", {}, "character"),
        ("Hello", {"intent_hint": "launch_rockets"}, "intent_hint"),
    ],
    ids=["empty", "long", "nul", "surrogate", "hint"],
)
def test_bad_input_names_its_cause_and_stores_nothing(olga, project, message, more, cause):
    reply = converse(olga, project, message, **more)
    assert reply.status_code == 400 and cause in reply.json()["detail"].lower()
    assert not Turn.objects.exists()


@pytest.mark.parametrize("hint", ["add_knowledge", "ask_about_past_input", "change_assertion", "find_files", None])
def test_the_longest_message_is_taken(olga, project, hint):
    reply = converse(olga, project, ("change word " * MESSAGE_LIMIT)[:MESSAGE_LIMIT], intent_hint=hint)
    assert reply.status_code == 200 and "went wrong" not in reply.json()["companion_message"]


@pytest.mark.parametrize("path", ["/operator/converse", "/operator/classify"])
def test_an_outsider_gets_404(otto, project, path):
    assert api_as(otto).post(path, {"engagement_id": project.id, "message": "Hello"}).status_code == 404
    assert not Turn.objects.exists()


def test_classify_acts_on_nothing_and_stores_no_turn(scene, olga, project):
    scene.held()
    api = api_as(olga)
    before = everything_stored()
    reply = api.post("/operator/classify", {"engagement_id": project.id, "message": "Confirm #1"})
    assert reply.json() == {"intent": "commit_assertion", "confidence": 1.0}
    assert everything_stored() == before and not Conversation.objects.exists()


def test_a_proposal_is_answered_over_the_api(scene, olga, project):
    scene.saved()
    turn = converse(olga, project, "Change #1 to say The venue is Hall C.").json()
    path = f"/operator/turns/{turn['id']}/proposal"
    assert not api_as(olga, can_decide=False).post(path, {"accept": True}).json()["changed"]
    assert api_as(olga).post(path, {"accept": True}).json()["changed"]


def test_a_conversation_is_one_persons_and_loses_a_project_that_they_leave(scene, olga, carl, project):
    Scene(project, carl).said()
    scene.arrange("agent said")
    assert [api_as(person).get("/operator/turns").json()["count"] for person in (olga, carl)] == [0, 1]
    leave_engagement(engagement=project, actor=acting(carl))
    assert api_as(carl).get("/operator/turns").json()["count"] == 0
    assert "van" not in signed_in(carl).get(reverse("companion:panel")).text
    assert "van" not in Scene(None, carl).say("save that").reply


def test_an_agent_holds_under_its_own_name_in_its_own_project(scene):
    scene.arrange("agent nowhere said")
    assert held_versions(scene.project).get().author_agent_id == scene.actor.id


def test_the_panel_keeps_text_as_text_and_pages_back(scene, olga):
    turns = [scene.say(f"<b>fact {n}</b>", "add_knowledge") for n in range(TURNS_PER_PAGE + 1)]
    client, earlier = signed_in(olga), reverse("companion:earlier", args=[turns[1].id])
    page = client.get(reverse("companion:panel")).text
    assert "&lt;b&gt;fact 1&lt;" in page and "<b>fact" not in page and "fact 0" not in page and earlier in page
    assert "fact 0" in client.get(earlier).text


def test_the_panel_and_a_turn_make_the_same_queries_however_long_the_conversation(scene, olga):
    client = signed_in(olga)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            scene.said()
            client.get(reverse("companion:panel"))
        return len(captured)

    scene.said()
    few = queries()
    scene.arrange("said " * 2 * TURNS_PER_PAGE)
    assert queries() == few


def test_a_button_holds_the_very_words_that_were_not_understood(scene, olga, otto):
    unsure = scene.say("Would Redis help us here?", "general_conversation")
    hold_it = reverse("companion:choose", args=[unsure.id, 0])
    assert signed_in(otto).post(hold_it, headers=HTMX).status_code == 404
    assert signed_in(olga).post(reverse("companion:choose", args=[unsure.id, 9]), headers=HTMX).status_code == 404
    assert "Confirm" in signed_in(olga).post(hold_it, headers=HTMX).text
    assert held_versions(scene.project).get().content == "Would Redis help us here?"


def test_the_admin_shows_no_words_of_a_conversation(scene):
    scene.arrange("saved change_offered")
    staff = signed_in(create_person(username="root", staff=True))
    for model in (Turn, Proposal, Conversation):
        name = f"admin:companion_{model._meta.model_name}"
        for url in (reverse(f"{name}_changelist"), reverse(f"{name}_change", args=[model.objects.get().id])):
            page = staff.get(url)
            assert page.status_code == 200 and "Hall" not in page.text


def test_erasure_reaches_every_copy_and_spares_the_rest(scene, olga):
    scene.arrange("saved asked change_offered said nowhere")
    scene.say("the venue is hall b", "add_knowledge")
    note = standing_versions(scene.project).get()
    erase_note(note, olga)
    left = str([list(model.objects.values()) for model in (Turn, Proposal)]).lower()
    assert "hall" not in left and "the van is blue" in left


def test_erasing_a_project_reaches_its_turns_and_its_name(scene, olga):
    scene.arrange("said focused nowhere")
    scene.say("Close the project")
    scene.say("Where am I?")
    erase_project(scene.project, olga)
    left = str(list(Turn.objects.values()))
    assert "van" not in left and "Harbour" not in left
