"""Every intent with every outcome that it can have: a reply claims a change exactly when something was written."""

import re
from contextlib import nullcontext

import pytest

from companion import wording
from companion.intents import MEANINGS, OUT_OF_REACH, Intent
from companion.router import ROUTES
from companion.wording import Say
from tests.companion.scene import everything_stored, failing

CLAIM = re.compile(r"(Got it|Saved|Dismissed|Changed|Withdrew|Made|Handed|Started|Added|Finalised|Opened|Closed)\b")
ENGINE_WORDS = re.compile(
    r"\b(engagements?|seeds?|assertions?|commit\w*|discard\w*|retract\w*|manifestations?|shapes?|renders)\b"
    r"|\b(an?|the) render\b|\w_\w"
)
# A step in capitals breaks the database for the turn itself.
FAULTS = {
    "NOTES_UNREADABLE": lambda: failing("memory_", statement="SELECT"),
    "ROOMS_UNREADABLE": lambda: failing("manifestation_", "shaping_", "rendering_", "uploads_", statement="SELECT"),
    "QUEUE_BROKEN": lambda: failing("jobs_job", statement="INSERT"),
}

# intent -> (what is arranged first, the message, the line of wording that must come back)
CASES = {
    "add_knowledge": [
        ("", "The van is blue.", Say.NOTE_HELD),
        ("expert", "The van is blue.", Say.NOTE_HELD),
        ("agent", "The van is blue.", Say.NOTE_HELD),
        ("in_space", "The van is blue.", Say.NOTE_HELD),
        ("", "You can draft specifications", Say.GRANT_HELD),
        ("nowhere", "The van is blue.", Say.HELD_NOWHERE),
        ("", "Forget that Mum's care home is Oak Lodge", Say.FORGET_WHAT),
        ("agent", "Personal: the van is blue.", Say.NOT_FOR_AGENTS),
        ("", "Make a note", Say.NOTHING_TO_HOLD),
        ("archived", "The van is blue.", Say.NOT_POSSIBLE),
        ("QUEUE_BROKEN", "The van is blue.", Say.BROKE),
    ],
    **{
        intent: [
            ("held", f"{verb} #1", done),
            ("said", f"{verb} that", done),
            ("held said", f"{verb} all", done),
            ("held", f"{verb} that", Say.WHICH_HELD),
            ("held", f"should I {verb} #1?", Say.WHICH_HELD),
            ("held", f"{verb} #1 and #7", Say.NO_SUCH_NOTE),
            ("saved", f"{verb} #1", Say.NOT_HELD),
            ("held confided", f"{verb} #1", Say.WHICH_SPACE),
            ("held confided", f"{verb} project note #1", done),
            ("confided", f"{verb} #1", Say.CARD_ONLY),
            ("said misread", f"{verb} that", Say.WHICH_THAT),
            ("confided", f"{verb} all", Say.NONE_TO_DECIDE),
            ("said confided", f"{verb} that", Say.CARD_ONLY),
            ("confided in_space", f"{verb} #1", Say.CARD_ONLY),
            ("held nowhere", f"{verb} #1", Say.NO_PROJECT),
            ("held expert", f"{verb} #1", Say.REFUSED),
            ("held undeciding", f"{verb} #1", Say.REFUSED),
            ("held NOTES_UNREADABLE", f"{verb} #1", Say.BROKE),
        ]
        for intent, verb, done in [
            ("commit_assertion", "confirm", Say.NOTES_SAVED),
            ("discard_held", "dismiss", Say.NOTES_DISMISSED),
        ]
    },
    "change_assertion": [
        ("held", "Change #1 to say The gate opens at 10.", Say.HELD_NOTE_CHANGED),
        ("said", "In that replace blue with red", Say.HELD_NOTE_CHANGED),
        ("personal in_space", "Change #1 to say I parked on level 9.", Say.HELD_NOTE_CHANGED),
        ("held", "Change #1 to say The gate opens at 9.", Say.ALREADY_SAYS),
        ("saved", "Change #1 to say The venue is Hall C.", Say.CHANGE_PROPOSED),
        ("saved", "Change the note about the venue to say The venue is Hall C.", Say.CHANGE_PROPOSED),
        ("saved change_offered", "yes", Say.NOTE_CHANGED),
        ("proposed", "Change #1 to say Tea is at 5.", Say.HELD_CHANGE_PROPOSED),
        ("proposed change_offered", "yes", Say.HELD_NOTE_CHANGED),
        ("saved change_offered", "no", Say.PROPOSAL_DECLINED),
        ("saved change_offered lapsed", "yes", Say.PROPOSAL_LAPSED),
        ("saved change_offered expert", "yes", Say.REFUSED),
        ("saved expert", "Change #1 to say The venue is Hall C.", Say.REFUSED),
        ("held confided", "Change #1 to say The gate opens at 10.", Say.WHICH_SPACE),
        ("saved", "sort it out", Say.HOW_TO_CHANGE),
        ("saved", "Withdraw #1", Say.WITHDRAW_ON_PAGE),
        ("", "Change #7 to say The venue is Hall C.", Say.NO_SUCH_NOTE),
    ],
    "show_held": [
        ("held confided", "What is held?", Say.HELD_LIST),
        ("", "What is held?", Say.NONE_HELD),
        ("confided agent", "What is held?", Say.NONE_HELD),
        ("held NOTES_UNREADABLE", "What is held?", Say.BROKE),
    ],
    "update_action": [
        ("minuted", "Mark the RFC 3339 action as done", Say.ACTION_CHANGED),
        ("minuted", "Reopen action #1", Say.ACTION_UNCHANGED),
        ("minuted", "Move action #1 to 3 May 2030", Say.ACTION_UNCHANGED),
        ("minuted", "Close the marquee action", Say.WHICH_ACTION),
        ("minuted", "Close the zeppelin action", Say.NO_SUCH_ACTION),
        ("minuted", "Reassign action #1 to someone better", Say.WHICH_OWNER),
        ("minuted", "Move action #1 to 03/04/2031", Say.WHICH_DAY),
        ("minuted expert", "Close action #1", Say.REFUSED),
        ("minuted undeciding", "Close action #1", Say.REFUSED),
    ],
    "ask_about_past_input": [
        ("nowhere", "Where is the venue?", Say.NO_PROJECT),
        ("personal nowhere", "What is my locker?", Say.ANSWER),
        ("saved", "Where is the venue?", Say.ANSWER),
        ("saved", "Check this against the record: The venue is on Mars.", Say.TEXT_CHECKED),
        ("saved", "Check this against the record", Say.NOTHING_TO_CHECK),
        ("saved agent", "Where is the venue?", Say.ANSWER),
        ("held", "When does the gate open?", Say.NO_ANSWER),
        ("saved NOTES_UNREADABLE", "Where is the venue?", Say.SEARCH_FAILED),
    ],
    "explain_answer": [
        ("saved asked", "Did you make that up?", Say.ANSWER_EXPLAINED),
        ("", "Did you make that up?", Say.NO_ANSWER_YET),
    ],
    "find_files": [
        ("uploaded", "Find the drainage file", Say.FILES_FOUND),
        ("uploaded", "Find the lease", Say.NO_FILES),
        ("uploaded ROOMS_UNREADABLE", "Find the drainage file", Say.SEARCH_FAILED),
    ],
    "remember_about_me": [
        ("", "park the car on level 8", Say.NOTE_HELD),
        ("nowhere", "park the car on level 8", Say.NOTE_HELD),
        ("confided", "yes, save it", Say.NOTHING_TO_HOLD),
    ],
    "recall_personal": [
        ("personal", "What do you know about me?", Say.PERSONAL_LIST),
        ("personal", "Where did I park?", Say.PERSONAL_MATCHES),
        ("personal", "What's my shoe size?", Say.NO_PERSONAL_MATCH),
        ("saved", "Where is the venue?", Say.ANSWER),
        ("confided", "What do you know about me?", Say.NOTHING_PERSONAL),
        ("personal NOTES_UNREADABLE", "What do you know about me?", Say.BROKE),
    ],
    "forget_about_me": [
        ("personal", "Forget where I parked", Say.FORGET_PROPOSED),
        ("granted", "You may no longer draft specifications", Say.FORGET_PROPOSED),
        ("personal forget_offered", "yes", Say.FORGOTTEN),
        ("personal forget_offered undeciding", "yes", Say.REFUSED),
        ("personal", "Forget my locker", Say.FORGET_WHICH),
        ("personal", "Should you forget where I parked?", Say.FORGET_WHAT),
        ("granted", "You may no longer draft in Harbour Festival", Say.ONLY_FOR_ALL),
        ("", "Forget where I parked", Say.NOTHING_TO_FORGET),
        ("granted", "Stop drafting documents", Say.FORGET_PROPOSED),
        ("", "You are not allowed to draft", Say.NEVER_ALLOWED),
    ],
    "grant_delegation": [
        ("", "You can draft specifications", Say.GRANT_HELD),
        ("nowhere", "You can draft specifications", Say.GRANT_HELD),
        ("grant_said", "You can draft specifications", Say.GRANT_EXISTS),
        ("", "You can park behind the shed", Say.NO_GRANT_IN_THAT),
        ("nowhere", "You can draft specifications in this project", Say.NOT_POSSIBLE),
    ],
    "show_manifestation": [
        ("saved derived", "Show the snapshot", Say.SNAPSHOT),
        ("saved derived", "Show M9", Say.NO_SNAPSHOT),
        ("ROOMS_UNREADABLE", "Show the snapshot", Say.BROKE),
    ],
    "show_shapes": [
        ("saved drafted", "Read me the handbook", Say.DRAFT),
        ("saved drafted drafted", "List the drafts", Say.DRAFTS),
        ("", "List the drafts", Say.NO_DRAFTS),
        ("ROOMS_UNREADABLE", "List the drafts", Say.BROKE),
    ],
    "request_download": [
        ("saved drafted rendered", "Give me the PDF", Say.ARTIFACTS),
        ("saved drafted", "Give me the PDF", Say.NO_ARTIFACTS),
        ("ROOMS_UNREADABLE", "Give me the PDF", Say.BROKE),
    ],
    "ask_about_progress": [
        ("saved drafted job_failed held", "What is running?", Say.PROGRESS),
        ("", "What is running?", Say.ALL_QUIET),
        ("ROOMS_UNREADABLE", "What is running?", Say.BROKE),
    ],
    "derive_manifestation": [
        ("saved", "Take a snapshot", Say.NOT_GRANTED),
        ("saved granted", "Take a snapshot", Say.APPROVAL_NEEDED),
        ("saved preauthorised", "Take a snapshot", Say.WORK_DISPATCHED),
        ("preauthorised", "Take a snapshot", Say.NOT_POSSIBLE),
        ("saved preauthorised expert", "Take a snapshot", Say.REFUSED),
        ("saved preauthorised QUEUE_BROKEN", "Take a snapshot", Say.BROKE),
    ],
    "request_draft": [
        ("saved", "Draft the handbook", Say.NOT_GRANTED),
        ("saved grant_said", "Draft the handbook", Say.NOT_GRANTED),
        ("saved granted", "Draft the handbook", Say.APPROVAL_NEEDED),
        ("saved granted carded", "Draft the handbook", Say.APPROVAL_WAITING),
        ("saved granted", "Write this up", Say.WHICH_DOCUMENT),
        ("saved granted expert", "Draft the handbook", Say.REFUSED),
    ],
    "request_revision": [
        ("saved drafted", "Make the draft shorter", Say.NOT_GRANTED),
        ("saved drafted granted", "Make D1 shorter", Say.APPROVAL_NEEDED),
        ("saved drafted granted", "Make D9 shorter", Say.NO_DRAFTS),
        ("saved granted", "Make the draft shorter", Say.NOT_POSSIBLE),
    ],
    "request_render": [
        ("saved drafted", "Render the handbook", Say.NOT_GRANTED),
        ("saved drafted granted", "Render the handbook", Say.NOT_POSSIBLE),
        ("saved drafted rendered retired granted", "Render the handbook", Say.APPROVAL_NEEDED),
    ],
    "approve_draft": [
        ("saved granted carded", "Approve", Say.WORK_DISPATCHED),
        ("saved granted carded second_card", "Approve the handbook request", Say.WORK_DISPATCHED),
        ("saved granted carded second_card", "Approve", Say.WHICH_APPROVAL),
        ("saved granted carded", "go ahead", Say.WHICH_APPROVAL),
        ("saved drafted granted carded", "Approve the draft", Say.WHICH_APPROVAL),
        ("saved granted carded undeciding", "Approve", Say.REFUSED),
        ("saved granted carded QUEUE_BROKEN", "Approve", Say.BROKE),
        ("saved drafted", "Confirm the draft", Say.CANNOT_CONFIRM),
        ("saved drafted", "Approve the draft", Say.CANNOT_CONFIRM),
        ("", "Approve", Say.NO_APPROVAL),
    ],
    "create_project": [
        ("", "Create a project called Orchard", Say.PROJECT_STARTED),
        ("", "Create a project", Say.ASK_NAME),
        ("unnamed", "Orchard", Say.PROJECT_STARTED),
        ("interviewing", "To plant forty apple trees.", Say.BRIEF_ANSWERED),
        ("interviewing answering", "Sorry, I meant £12,000", Say.BRIEF_CORRECTED),
        ("interviewing answering", "Sorry, I meant pears", Say.HOW_TO_CORRECT),
        ("interviewing", "Skip", Say.BRIEF_SKIPPED),
        ("interviewing", "No more questions", Say.INTERVIEW_STOPPED),
        ("undeciding", "Create a project called Orchard", Say.REFUSED),
        ("QUEUE_BROKEN", "Create a project called Orchard", Say.BROKE),
    ],
    "review_project_draft": [
        ("interviewing", "Read the brief back", Say.BRIEF),
        ("nowhere", "Read the brief back", Say.NO_PROJECT),
    ],
    "commit_project_draft": [
        ("candidate", "Waive the rest and finalise the brief", Say.PROJECT_FINALISED),
        ("candidate", "Finalise the brief", Say.FINDINGS_OPEN),
        ("interviewing", "Finalise anyway", Say.PROJECT_FINALISED),
        ("candidate", "looks good", Say.FINALISE_PLAINLY),
        ("candidate undeciding", "Finalise anyway", Say.REFUSED),
        ("", "Finalise the brief", Say.ALREADY_FINAL),
        ("nowhere", "Finalise the brief", Say.NO_PROJECT),
    ],
    "open_engagement": [
        ("nowhere", "Open the festival project", Say.PROJECT_OPENED),
        ("focused", "Open Harbour Festival", Say.ALREADY_OPEN),
        ("sibling", "Open the harbour project", Say.WHICH_PROJECT),
        ("", "Open the zeppelin project", Say.NO_SUCH_PROJECT),
    ],
    "close_engagement": [("focused", "Close the project", Say.PROJECT_CLOSED), ("", "Close the project", Say.NO_FOCUS)],
    "navigate": [
        ("", "Open the Rendering room", Say.PLACE),
        ("nowhere", "Open the Rendering room", Say.NO_PROJECT),
        ("", "Take me there", Say.WHICH_PLACE),
    ],
    "orient": [("held", "Where am I?", Say.ORIENTATION), ("nowhere", "Where am I?", Say.ORIENTATION)],
    "save_filter": [
        ("", "Save a filter called Mine for projects that need me", Say.FILTER_SAVED),
        ("filtered", "Save a filter called Mine for projects that need me", Say.FILTER_EXISTS),
        ("", "Save a filter", Say.FILTER_UNCLEAR),
    ],
    "tune_setting": [
        ("", "Set my time zone to Tokyo", Say.SETTING_CHANGED),
        ("", "Set my time zone to UTC", Say.SETTING_SAME),
        ("", "Set my time zone to Narnia", Say.NOT_POSSIBLE),
        ("", "Change something", Say.WHICH_SETTING),
    ],
    "general_conversation": [
        ("", "Hello", Say.SMALL_TALK),
        ("", "Would Redis help us here?", Say.NO_OPINION),
        ("said", "looks good", Say.VAGUE),
        ("", "Email this to the client", Say.OUT_OF_REACH),
    ],
}
ROWS = [
    *((intent, *case) for intent, cases in CASES.items() for case in cases),
    *((intent, "nowhere", "Do it", Say.NO_PROJECT) for intent, way in ROUTES.items() if way.needs),
    *((intent, "held agent", "Confirm #1", Say.NOT_FOR_AGENTS) for intent, way in ROUTES.items() if not way.agents),
]
# These need a model, and test_model.py has them.
WITH_A_MODEL = {Say.TALK, Say.UNSURE, Say.LAST_WAS_TALK}
IN_A_JOB = {Say.CHECK_CARRIES_ON, Say.CHECK_WAITS}  # In tests/checks.
BY_A_BUTTON = {Say.ALREADY_HELD}  # In test_right_target.py.


@pytest.mark.parametrize(("intent", "steps", "message", "say"), ROWS, ids=lambda value: getattr(value, "name", value))
def test_a_reply_claims_a_change_exactly_when_something_was_written(scene, intent, steps, message, say):
    fault = next((step for step in steps.split() if step in FAULTS), "")
    scene.arrange(steps.replace(fault, ""))
    before = everything_stored()
    with FAULTS.get(fault, nullcontext)():
        turn = scene.say(message, intent)
    written = everything_stored() != before

    assert (turn.wording, turn.intent) == (say.name, intent), turn.reply
    assert turn.changed == written
    assert bool(CLAIM.match(turn.reply)) == written
    assert (turn.receipt != wording.NOTHING_CHANGED) == written
    assert not ENGINE_WORDS.search(" ".join([turn.companion_message, *(button["label"] for button in turn.buttons)]))


def test_the_table_has_every_intent_and_every_line_of_wording():
    assert set(CASES) == set(Intent) == set(ROUTES) | {Intent.GENERAL_CONVERSATION} == set(MEANINGS) - {OUT_OF_REACH}
    assert {row[-1] for row in ROWS} | WITH_A_MODEL | BY_A_BUTTON | IN_A_JOB == set(Say)


def test_general_conversation_has_no_route():
    assert Intent.GENERAL_CONVERSATION not in ROUTES


def test_every_line_has_words_and_none_is_an_engine_word():
    fixed = [value for name, value in vars(wording).items() if name.isupper() and isinstance(value, str)]
    for text in [*(say.text for say in Say), *fixed, *wording.RECEIPTS.values()]:
        assert text.strip() and not ENGINE_WORDS.search(text)
