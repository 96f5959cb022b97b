"""Where a question is looked up, so that none is refused for the way it was put."""

from dataclasses import replace

from companion.context import Context
from companion.handlers import answers, personal
from companion.intents import Intent
from companion.language.check_requests import text_to_check
from companion.language.requests import personal_topic
from companion.outcomes import Outcome, project_buttons
from companion.wording import Say, Status
from rooms.memory.selectors import tally_of


def ask(context: Context) -> Outcome:
    """With nothing open, Your space may still answer."""
    if context.engagement:
        return answers.ask_about_past_input(context)
    space = context.person.space
    if tally_of(space).saved and text_to_check(context.message) is None:
        own = answers.ask_about_past_input(replace(context, engagement=space))
        if own.say == Say.ANSWER:
            return own
    return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, Intent.ASK_ABOUT_PAST_INPUT))


def recall(context: Context) -> Outcome:
    """ "When is my shift?" sounds personal, and the project's rota may be what answers it."""
    own = personal.recall_personal(context)
    if own.say.status != Status.NOT_FOUND or context.project is None or not personal_topic(context.message):
        return own
    found = answers.ask_about_past_input(context)
    return own if found.say == Say.NO_ANSWER else found
