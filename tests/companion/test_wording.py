"""What people mean is understood however they put it."""

from datetime import date

import pytest

from companion.classifier.classify import Classification, in_view_of_form
from companion.classifier.patterns import exact_intent
from companion.language.document_requests import Scope, scope_of
from companion.language.places import document_mention
from companion.language.requests import project_name
from companion.wording import Say
from delegation.grants.models import ApprovalCard
from delegation.grants.selectors import grants_of
from loomworks.teams.briefs.selectors import read_brief
from rooms.shaping.selectors import shapes_of
from tests.support import api_as, save

ASK, TALK = "ask_about_past_input", "general_conversation"


@pytest.mark.parametrize(
    ("message", "guess", "confidence", "intent"),
    [
        ("What is the current status of PEP 649?", "ask_about_progress", 0.99, ASK),
        ("What can you win in the raffle?", "orient", 0.8, ASK),
        ("what time do we finish", "commit_project_draft", 0.4, ASK),
        ("Which bids did we reject?", "discard_held", 0.95, ASK),
        ("Did we approve the budget?", "approve_draft", 0.9, ASK),
        ("list all that we rejected", "show_held", 0.5, ASK),
        ("The hall is free on Monday?", "add_knowledge", 0.9, ASK),
        ("Wann wurde der Antrag angenommen", "add_knowledge", 0.9, ASK),
        ("预算是多少", "add_knowledge", 0.9, ASK),
        ("and for 682", "add_knowledge", 0.9, ASK),
        ("what about cleaning?", TALK, 0.9, ASK),
        ("and the hall is booked", "add_knowledge", 0.9, "add_knowledge"),
        ("Open question: who pays?", "add_knowledge", 0.9, "add_knowledge"),
        ("Can you note that the hall is free?", "add_knowledge", 0.9, "add_knowledge"),
        ("Is the FAQ draft ready?", "ask_about_progress", 0.8, "ask_about_progress"),
        ("Can we start a new project?", "create_project", 0.9, "create_project"),
        ("Would Redis help here?", TALK, 0.6, TALK),
        ("should I save that?", "commit_assertion", 0.5, TALK),
        ("I need you to water my plants", "remember_about_me", 0.9, TALK),
    ],
)
def test_form_overrules_a_guess(message, guess, confidence, intent):
    assert in_view_of_form(Classification(guess, confidence, "local"), message, after_answer=True).intent == intent


def test_a_question_taken_for_talk_is_answered_if_the_record_can(scene, fake_model):
    scene.saved()
    fake_model.reply({"intent": "out_of_reach", "confidence": 0.99})
    fake_model.always({"statements": []})
    turn = scene.say("Where is the venue?")
    assert (turn.intent, turn.answered) == (ASK, True)


def test_the_reply_says_whether_it_answered(scene):
    save(scene.project, scene.person, "The venue is Hall B.")
    api = api_as(scene.person)
    replies = [
        api.post("/operator/converse", {"message": message, "engagement_id": str(scene.project.id)}).json()
        for message in ("Where is the venue?", "Who won the raffle?", "Hello")
    ]
    assert [each["answered"] for each in replies] == [True, False, None]


Q3 = (date(2023, 7, 1), date(2023, 9, 30))


@pytest.mark.parametrize(
    ("message", "kind", "scope"),
    [
        ("draft a briefing on PEP 703 for a new member", "one_pager", Scope("PEP 703")),
        ("a status report for Q3 2023", "status_report", Scope("", *Q3)),
        ("Could you write the Q3 2023 status report?", "status_report", Scope("", *Q3)),
        ("Prepare the agenda for the next meeting", "agenda", Scope()),
        ("Prepare the agenda for 3 March", "agenda", Scope()),
        ("I need a status report for Friday", "status_report", Scope()),
        ("Write a one-pager about the roof by Friday", "one_pager", Scope("roof")),
        ("A one-pager on the 2023 budget for the board, please", "one_pager", Scope("2023 budget")),
        ("Make a timeline of the requirements since March 2023", "timeline", Scope("requirements", date(2023, 3, 1))),
        ("decision log on hiring between July and September 2023", "decision_log", Scope("hiring", *Q3)),
        ("Give me a first draft of the handbook for new starters", "handbook", Scope()),
        ("Create an FAQ from the notes", "faq", Scope()),
        ("Write a report on the project", "", Scope()),
        ("Write something about the roof", "", Scope("roof")),
        (f"Draft “FAQ”{Scope('fees for hire', *Q3)}", "faq", Scope("fees for hire", *Q3)),
    ],
)
def test_a_request_for_a_document_is_read(message, kind, scope):
    key, named_at = document_mention(message, {})
    assert (key, scope_of(message, kind=key, named_at=named_at, today=date(2024, 2, 7))) == (kind, scope)


def test_the_card_and_the_draft_keep_the_type_subject_and_period(scene):
    scene.arrange("saved granted")
    turn = scene.say("Draft a briefing on PEP 703 in Q3 2023 for a new member")
    assert "PEP 703" in turn.companion_message and "30 September 2023" in turn.companion_message
    card = ApprovalCard.objects.get()
    assert "PEP 703" not in f"{card.steps} {card.arguments}"  # Erasure reaches neither.
    scene.say("Approve")
    draft = shapes_of(scene.project).get()
    assert (draft.shape_type.key, draft.about, draft.since, draft.until) == ("one_pager", "PEP 703", *Q3)


def test_permission_after_a_denial_is_held_and_has_no_force(scene):
    scene.arrange("saved denied")
    turn = scene.say("Yes, you have my permission")
    assert [(each.capability, each.state) for each in grants_of(person=scene.person)] == [
        ("produce_specification", "held")
    ]
    assert scene.say(turn.buttons[0]["say"]).wording == Say.NOT_GRANTED.name


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Stop drafting documents", "forget_about_me"),
        ("You are not allowed to draft", "forget_about_me"),
        ("Stop drafting contracts by hand", None),
        ("Prepare the agenda a week ahead", None),
        ("Show me the FAQ", "show_shapes"),
    ],
)
def test_plain_commands_need_no_model(message, intent):
    assert exact_intent(message, []) == intent


def test_confirming_a_draft_by_its_address_links_to_that_draft(scene):
    scene.arrange("saved drafted")
    first = scene.shape
    scene.drafted()
    turn = scene.say("confirm D1")
    assert turn.wording == Say.CANNOT_CONFIRM.name
    assert [str(first.id) in each["url"] for each in turn.buttons] == [True]


def test_the_interview_takes_a_name_a_correction_and_an_answer_like_an_order(scene):
    started = scene.say("Start a project for the kitchen refit, we begin in March")
    for message in ("Refit the kitchen for under £10,000.", "Sorry, I meant £12,000", "The builders", "Keep it short"):
        scene.say(message)
    parts = read_brief(engagement=started.subject).parts
    assert started.subject.name == "Kitchen refit"
    assert list(parts.values())[:3] == ["Refit the kitchen for under £12,000.", "The builders", "Keep it short"]
    assert project_name("Create a project called Smith, Jones and Co") == "Smith, Jones and Co"
