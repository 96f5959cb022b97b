"""Explicit commands. A message that matches one needs no model, local or remote."""

from collections.abc import Callable, Sequence

from companion.classifier.features import PROJECT_NAME
from companion.intents import Intent
from companion.language import guards
from companion.language.action_requests import action_instruction
from companion.language.check_requests import text_to_check
from companion.language.note_text import read_change
from companion.language.phrasing import LONGEST_COMMAND, pattern, request_in
from companion.language.places import PLACES, mention_of, project_in
from companion.language.privacy import confided
from delegation.grants.phrases import is_grant, recognise_revocation

_GO = r"(?:open(?: up)?|(?:go|switch|jump|head|move|navigate|take me|bring me)(?: back| over)? to|work on|focus on)"
_DOCUMENT = r"(?:handbook|one[-\s]?pager|status report|decision log|faq|requirements(?: spec\w*| document)?|spec\w*)"
_WRITE = (
    r"(?:draft|write(?: up)?|prepare|produce|draw up|put together|generate|compile|create|make"
    r"|can i (?:get|have)(?= an? ))"
)
_TO_WRITE = rf"(?:{_DOCUMENT}|agenda|timeline|briefing(?: note| paper)?|brief(?= on| about))"
# What follows may name a subject, a reader or a period. "Draft the agenda a week ahead" is a rule for people.
_COVERING = r"(?:on|about|of|for|covering|since|from) (?!each\b|every\b)(?:(?! (?:is|are|was|were|has|must|will) ).)+"
_A = r"(?:(?:an?|the|another|new|fresh|latest|confirmed|me) ){0,3}"

COMMANDS = [
    (intent, pattern(source))
    for intent, source in [
        (Intent.OPEN_ENGAGEMENT, rf"{_GO} (?:the |my )?(?:project )?(?:(?-i:{PROJECT_NAME})|E\d{{4,}})(?: project)?"),
        (Intent.NAVIGATE, rf"{_GO} (?:the |my )?(?:{'|'.join(PLACES.values())})(?: room| page| tab)?"),
        (Intent.CLOSE_ENGAGEMENT, r"(?:close|exit) (?:(?:the|this|my) )?(?:current )?project"),
        (Intent.CREATE_PROJECT, rf"(?:(?:create|start|set up|make) {_A}|new )project(?:(?::| called| named| for) .+)?"),
        (Intent.SHOW_HELD, r"(?:show|list)(?: me)?(?: all)?(?: the| my)? held(?: notes)?|what(?:'s| is) held"),
        (Intent.CHANGE_ASSERTION, rf"(?:withdraw|retract) {guards.NUMBER}"),
        (Intent.FORGET_ABOUT_ME, r"(?:forget|withdraw|delete) (?:my )?personal note #?\d+"),
        (Intent.RECALL_PERSONAL, r"what do you (?:know|remember) about me"),
        (Intent.ADD_KNOWLEDGE, r"(?:project note:|for the record[,:]) (?!(?:what|who|when|where|why|how)\b).*"),
        (Intent.EXPLAIN_ANSWER, r"did you make (?:that|this|it) up|where(?:'s| is) (?:that|this) from"),
        (Intent.DERIVE_MANIFESTATION, rf"(?:derive|take|make|create) {_A}(?:snapshot|manifestation)"),
        (Intent.REQUEST_DRAFT, rf"draft {_A}{_DOCUMENT}|{_WRITE} {_A}{_TO_WRITE}(?: {_COVERING})?"),
        (Intent.SHOW_SHAPES, rf"(?:show|read)(?: me)? (?:the (?:latest )?{_DOCUMENT}|(?:draft )?D\d+)"),
        (Intent.APPROVE_DRAFT, r"(?:confirm|sign off|finali[sz]e|accept) (?:draft )?D\d+"),
        (Intent.REQUEST_REVISION, rf"revise the (?:{_DOCUMENT}|(?:{_DOCUMENT} )?draft)(?:(?::|,| to| so) .+)?"),
        (Intent.REQUEST_RENDER, rf"render {_A}{_DOCUMENT}"),
        (Intent.APPROVE_DRAFT, rf"approve(?: it| that| the (?:request|card))?|confirm the (?:{_DOCUMENT} )?draft\b.*"),
        (Intent.SAVE_FILTER, rf"(?:save|create) {_A}filter (?:called|named) .+"),
        (Intent.TUNE_SETTING, r"(?:set|change) (?:my time\s*zone|your name|(?:my |the )?reply length) to .+"),
        (Intent.ORIENT, r"help|where am i|what can you do"),
    ]
]


def _changes_a_numbered_note(message: str) -> bool:
    change = read_change(message)
    return change is not None and change.target.kind == "numbers"


# These readers are the guards themselves, so a command that a guard would accept is never left to a model's guess.
READERS: list[tuple[Intent, Callable[[str], object]]] = [
    (Intent.REMEMBER_ABOUT_ME, lambda message: confided(message) is not None),
    (Intent.FORGET_ABOUT_ME, guards.asks_to_forget),
    (Intent.COMMIT_ASSERTION, guards.commit_target),
    (Intent.DISCARD_HELD, guards.discard_target),
    (Intent.CHANGE_ASSERTION, _changes_a_numbered_note),
    (Intent.COMMIT_PROJECT_DRAFT, guards.says_finalise),
    (Intent.UPDATE_ACTION, action_instruction),
]


def exact_intent(message: str, project_names: Sequence[str]) -> Intent | None:
    if text_to_check(message) is not None:  # First, because the pasted text may itself read like a command.
        return Intent.ASK_ABOUT_PAST_INPUT
    if is_grant(message, project_names):
        return Intent.GRANT_DELEGATION
    if recognise_revocation(message, project_names) is not None:
        return Intent.FORGET_ABOUT_ME
    for intent, reads in READERS:
        if reads(message):
            return intent
    request = request_in(with_project_blanked(message, project_names))
    return next((intent for intent, command in COMMANDS if command.fullmatch(request)), None)


def with_project_blanked(message: str, project_names: Sequence[str]) -> str:
    """ "Open Harbour Bridge" is a command only for somebody who has a project of that name."""
    name = project_in(message, project_names) if len(message) <= LONGEST_COMMAND else None
    return mention_of(name).sub(PROJECT_NAME, message) if name else message
