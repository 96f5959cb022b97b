"""The closed set of things that a message can ask for."""

from enum import StrEnum

THRESHOLD = 0.7


class Intent(StrEnum):
    ADD_KNOWLEDGE = "add_knowledge"
    COMMIT_ASSERTION = "commit_assertion"
    DISCARD_HELD = "discard_held"
    CHANGE_ASSERTION = "change_assertion"
    SHOW_HELD = "show_held"
    UPDATE_ACTION = "update_action"
    ASK_ABOUT_PAST_INPUT = "ask_about_past_input"
    EXPLAIN_ANSWER = "explain_answer"
    FIND_FILES = "find_files"
    REMEMBER_ABOUT_ME = "remember_about_me"
    RECALL_PERSONAL = "recall_personal"
    FORGET_ABOUT_ME = "forget_about_me"
    GRANT_DELEGATION = "grant_delegation"
    SHOW_MANIFESTATION = "show_manifestation"
    SHOW_SHAPES = "show_shapes"
    REQUEST_DOWNLOAD = "request_download"
    ASK_ABOUT_PROGRESS = "ask_about_progress"
    DERIVE_MANIFESTATION = "derive_manifestation"
    REQUEST_DRAFT = "request_draft"
    REQUEST_REVISION = "request_revision"
    REQUEST_RENDER = "request_render"
    APPROVE_DRAFT = "approve_draft"
    CREATE_PROJECT = "create_project"
    REVIEW_PROJECT_DRAFT = "review_project_draft"
    COMMIT_PROJECT_DRAFT = "commit_project_draft"
    OPEN_ENGAGEMENT = "open_engagement"
    CLOSE_ENGAGEMENT = "close_engagement"
    NAVIGATE = "navigate"
    ORIENT = "orient"
    SAVE_FILTER = "save_filter"
    TUNE_SETTING = "tune_setting"
    GENERAL_CONVERSATION = "general_conversation"


# A classifier's label for a request that no intent serves. It is reported as general conversation.
OUT_OF_REACH = "out_of_reach"

# What each label means, in the words that Claude is given.
MEANINGS: dict[str, str] = {
    Intent.ADD_KNOWLEDGE: "states a fact, rule or decision about the project, even one worded as a command",
    Intent.COMMIT_ASSERTION: "tells you to save or confirm held notes",
    Intent.DISCARD_HELD: "tells you to dismiss held notes",
    Intent.CHANGE_ASSERTION: "tells you to reword or correct an existing note",
    Intent.SHOW_HELD: "asks which notes are held or waiting to be confirmed",
    Intent.UPDATE_ACTION: "tells you to close, reopen, reassign or re-date an action that somebody owes",
    Intent.ASK_ABOUT_PAST_INPUT: (
        "asks, in any language, for anything that the project's notes might hold: a fact, where a matter stands, "
        "a list of decisions or actions, what happened in a period, or a short follow-up to such a question"
    ),
    Intent.EXPLAIN_ANSWER: "asks where your last answer came from, or whether you made it up",
    Intent.FIND_FILES: "looks for an uploaded file",
    Intent.REMEMBER_ABOUT_ME: "states something about the speaker's own life, habits or belongings",
    Intent.RECALL_PERSONAL: "asks what you know about the speaker, or for one of their personal facts",
    Intent.FORGET_ABOUT_ME: "tells you to forget a personal fact, or takes back a permission",
    Intent.GRANT_DELEGATION: "gives you standing permission to derive snapshots, or to draft, revise or render",
    Intent.SHOW_MANIFESTATION: "asks what is in a snapshot",
    Intent.SHOW_SHAPES: "asks about drafts or specifications",
    Intent.REQUEST_DOWNLOAD: "wants finished artifacts or their files",
    Intent.ASK_ABOUT_PROGRESS: "asks which of Loomworks' own jobs and drafts are running, waiting, failed or stale",
    Intent.DERIVE_MANIFESTATION: "asks for a new snapshot, or for the notes to be organised",
    Intent.REQUEST_DRAFT: "asks for a document to be drafted: a briefing, report, log, agenda, timeline or the like",
    Intent.REQUEST_REVISION: "asks for changes to a draft",
    Intent.REQUEST_RENDER: "asks for a specification to be made into files",
    Intent.APPROVE_DRAFT: "approves a waiting request, or asks you to confirm a draft",
    Intent.CREATE_PROJECT: "wants to start a new project",
    Intent.REVIEW_PROJECT_DRAFT: "wants the project's brief read back",
    Intent.COMMIT_PROJECT_DRAFT: "tells you to finalise the brief or the new project",
    Intent.OPEN_ENGAGEMENT: "wants to switch to one of their projects",
    Intent.CLOSE_ENGAGEMENT: "wants to step out of the open project",
    Intent.NAVIGATE: "wants to go to a room, the inbox, the Library or settings",
    Intent.ORIENT: "asks where they are, what to do next, or what you and the rooms can do",
    Intent.SAVE_FILTER: "wants a named filter on the project list",
    Intent.TUNE_SETTING: "sets your name, reply length, their time zone or the dictation pause",
    Intent.GENERAL_CONVERSATION: "small talk, opinions, speculation, advice, or anything vague",
    OUT_OF_REACH: "asks for a service that Loomworks lacks: to email, call, book, pay, browse or work a device",
}
