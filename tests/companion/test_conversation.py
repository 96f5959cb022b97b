"""What carries from one turn to the next: "that", proposals, the focus, and the questions about a new project."""

import pytest

from companion.language.places import PLACES
from companion.models import Turn
from companion.turns import answer_proposal
from companion.wording import Say
from delegation.grants.decisions import confirm_grant
from delegation.grants.selectors import standing_grants
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.models import Event
from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.selectors import brief_parts
from rooms.memory.actions import revise_note
from rooms.memory.decisions import revise_and_save, send_note
from rooms.memory.models import How
from rooms.memory.selectors import held_versions, standing_versions
from tests.companion.scene import Scene
from tests.support import acting, at_once, hold, run_jobs, signed_in


def texts(versions):
    return [version.content for version in versions]


def last_event(project):
    return Event.objects.filter(engagement=project).latest("position")


def test_the_companion_holds_a_note_and_the_person_saves_it(scene):
    reply = scene.say("Note that the van is blue.").companion_message
    assert reply.startswith("Got it — the van is blue, held. It is in Harbour Festival, where only you")
    note = held_versions(scene.project).get()
    assert (note.author_kind, note.author_person) == ("companion", scene.person)
    scene.say("Save that")
    assert (last_event(scene.project).actor_kind, last_event(scene.project).channel) == ("person", "chat")


def test_that_is_matched_by_id_and_never_by_text(scene, carl):
    scene.said()
    hold(scene.project, carl, "The van is blue.")
    scene.say("Dismiss that")
    assert held_versions(scene.project).get().author_person == carl


def test_that_does_not_save_words_which_somebody_else_has_since_put_there(scene, carl):
    scene.said()
    note = held_versions(scene.project).get().assertion
    send_note(engagement=scene.project, actor=scene.actor, assertion_id=note.id, version=1)
    revise_note(engagement=scene.project, actor=acting(carl), assertion=note, version=1, content="Red.", how=How.TYPED)
    assert not scene.say("Save that").changed
    assert not standing_versions(scene.project)


@pytest.mark.parametrize("message", ["yes", "yes, save it", "save that", "save all", "confirm #1"])
@pytest.mark.parametrize("place", ["", "in_space", "nowhere"])
def test_no_words_save_a_personal_note(scene, place, message):
    scene.arrange(f"{place} confided")
    assert not scene.say(message, "commit_assertion").changed
    assert texts(held_versions(scene.person.space)) == ["I like oolong."]


def test_a_yes_counts_only_on_the_very_next_turn_but_the_button_still_works(scene):
    scene.saved()
    proposed = scene.say("Change #1 to say The venue is Hall C.")
    scene.say("Where am I?")
    assert not scene.say("yes", "change_assertion").changed
    presses = [answer_proposal(actor=scene.actor, turn_id=proposed.id, accept=True) for _ in range(2)]
    assert [turn.changed for turn in presses] == [True, False]
    assert texts(standing_versions(scene.project)) == ["The venue is Hall C."]


def test_a_proposal_does_not_overwrite_a_later_change(scene, carl):
    scene.arrange("saved change_offered")
    note = standing_versions(scene.project).get().assertion
    revise_and_save(
        engagement=scene.project, actor=acting(carl), assertion=note, version=1, content="D.", how=How.TYPED
    )
    assert scene.say("yes").outcome == "failed"
    assert texts(standing_versions(scene.project)) == ["D."]


def test_nobody_else_can_answer_a_proposal(scene, carl):
    scene.arrange("saved change_offered")
    with pytest.raises(NotFound):
        answer_proposal(actor=acting(carl), turn_id=Turn.objects.get().id, accept=True)
    assert not Scene(scene.project, carl).say("yes").changed


def test_two_presses_at_once_apply_a_proposal_once(transactional_db, scene):
    scene.arrange("saved change_offered")
    proposed = Turn.objects.get()
    results = at_once(*[lambda: answer_proposal(actor=scene.actor, turn_id=proposed.id, accept=True)] * 2)
    assert sorted(turn.changed for turn in results) == [False, True]


def test_a_forgotten_note_is_not_recalled(scene):
    scene.arrange("personal forget_offered")
    scene.say("yes")
    readout = scene.say("What do you know about me?").reply
    assert "2 saved notes" in readout and "level 8" not in readout


@pytest.mark.parametrize("request_", ["Take a snapshot", "Draft the handbook", "Revise the draft to be shorter"])
def test_the_sentence_that_a_denial_offers_grants_it_and_chat_revokes_it(scene, request_):
    scene.arrange("saved drafted")
    sentence = scene.say(request_).buttons[1]["say"]
    confirm_grant(actor=scene.actor, grant_id=scene.say(sentence).note_ids[0])
    assert scene.say(request_).outcome == "needs_approval"

    scene.say(sentence.replace("You can", "You may no longer"))
    scene.say("yes")
    assert not standing_grants(person=scene.person)
    assert scene.say(request_).outcome == "denied"


def test_a_permission_about_something_else_is_an_ordinary_note(scene):
    scene.say("You can park behind the shed")
    assert texts(held_versions(scene.project)) == ["You can park behind the shed"]


def test_asking_adds_no_notes_and_gives_the_same_answer(scene):
    scene.saved()
    replies = {scene.say("Where is the venue?").reply for _ in range(5)}
    scene.say("Would Redis help us here?")
    assert len(replies) == 1 and "Hall B" in replies.pop()
    assert not held_versions(scene.project) and not held_versions(scene.person.space)


def test_the_focus_stands_in_for_a_project_until_it_is_closed(scene):
    scene.arrange("nowhere focused said")
    assert texts(held_versions(scene.project)) == ["The van is blue."]
    scene.say("Close the project")
    assert scene.say("The van is red.", "add_knowledge").wording == Say.HELD_NOWHERE.name


def test_somebody_elses_project_cannot_be_opened(scene, otto):
    outsider = Scene(None, otto)
    assert outsider.say(f"Open project {scene.project.address}").wording == Say.NO_SUCH_PROJECT.name


@pytest.mark.parametrize("place", PLACES)
def test_every_place_is_a_real_page(scene, place):
    turn = scene.say(f"Go to {'my space' if place == 'space' else place}")
    assert signed_in(scene.person).get(turn.go_to).status_code == 200


def test_a_project_is_made_one_question_at_a_time_and_other_intents_work_meanwhile(scene):
    scene.arrange("saved unnamed")
    assert PARTS["purpose"].question in scene.say("Orchard").companion_message
    scene.say("To plant forty apple trees behind the school.")
    meanwhile = scene.say("Where is the venue?")
    assert "Hall B" in meanwhile.reply and PARTS["audience"].question in meanwhile.aside
    assert scene.say("Note that the van is blue").outcome == "held"
    for answer in ("Parents and teachers", "Short and friendly", "skip", "Every tree survives its first winter."):
        last = scene.say(answer)

    orchard = Engagement.objects.get(name="Orchard")
    assert not last.asks
    assert list(brief_parts(engagement=orchard).values())[1:4] == ["Parents and teachers", "Short and friendly", ""]
    run_jobs("induct_seed")
    assert "Still open" in scene.say("Read the brief back", "review_project_draft").reply
    refusal = scene.say("Finalise the brief")
    assert not refusal.changed
    assert scene.say(refusal.buttons[1]["say"]).changed
    assert Engagement.objects.get(id=orchard.id).state == Engagement.State.ACTIVE


def test_a_setting_reply_gives_the_old_and_the_new_value(scene):
    assert "from UTC to Asia/Tokyo" in scene.say("Set my time zone to Tokyo").reply


def test_the_rooms_are_read_by_content_and_by_name(scene):
    scene.arrange("saved drafted rendered")
    assert "The venue is Hall B." in scene.say("Show it", "show_manifestation").reply
    assert "The venue is Hall B." in scene.say("Show the draft", "show_shapes").reply
    (link,) = scene.say("Give me the PDF", "request_download").buttons
    assert signed_in(scene.person).get(link["url"]).getvalue().startswith(b"%PDF")
    scene.change_offered()
    scene.say("yes")
    assert "Out of date: artifact A1" in scene.say("Status?", "ask_about_progress").reply
