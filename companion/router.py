"""From an intent to its handler, and from whatever a handler raises to an outcome."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Literal

from django.db import transaction

from companion.context import Context
from companion.handlers import (
    answers,
    changes,
    delegated,
    getting_around,
    notes,
    personal,
    progress,
    projects,
    questions,
    registers,
    rooms,
)
from companion.handlers import preferences as own
from companion.intents import Intent
from companion.outcomes import Outcome, project_buttons
from companion.wording import Say
from loomworks.errors import Forbidden, NotFound, Refusal

logger = logging.getLogger(__name__)
Handler = Callable[[Context], Outcome]


@dataclass(frozen=True)
class Route:
    handler: Handler
    needs: Literal["project", "memory", ""] = ""  # Your space has a Memory room, and is no project.
    agents: bool = False
    atomic: bool = False  # It writes, so a failure must undo all of it. Such a handler never searches or calls a model.


ROUTES: dict[Intent, Route] = {
    Intent.ADD_KNOWLEDGE: Route(notes.add_knowledge, agents=True, atomic=True),
    Intent.COMMIT_ASSERTION: Route(notes.commit_assertion, atomic=True),
    Intent.DISCARD_HELD: Route(notes.discard_held, atomic=True),
    Intent.CHANGE_ASSERTION: Route(changes.change_assertion, "memory"),
    Intent.SHOW_HELD: Route(notes.show_held, agents=True),
    Intent.UPDATE_ACTION: Route(registers.update_action, "project", atomic=True),
    Intent.ASK_ABOUT_PAST_INPUT: Route(questions.ask, agents=True),
    Intent.EXPLAIN_ANSWER: Route(answers.explain_answer, agents=True),
    Intent.FIND_FILES: Route(answers.find_files, "memory", agents=True),
    Intent.REMEMBER_ABOUT_ME: Route(personal.remember_about_me, atomic=True),
    Intent.RECALL_PERSONAL: Route(questions.recall),
    Intent.FORGET_ABOUT_ME: Route(personal.forget_about_me),
    Intent.GRANT_DELEGATION: Route(delegated.grant_delegation, atomic=True),
    Intent.SHOW_MANIFESTATION: Route(rooms.show_manifestation, "project", agents=True),
    Intent.SHOW_SHAPES: Route(rooms.show_shapes, "project", agents=True),
    Intent.REQUEST_DOWNLOAD: Route(rooms.request_download, "project", agents=True),
    Intent.ASK_ABOUT_PROGRESS: Route(progress.ask_about_progress, "project", agents=True),
    Intent.DERIVE_MANIFESTATION: Route(delegated.derive_manifestation, "project", atomic=True),
    Intent.REQUEST_DRAFT: Route(delegated.request_draft, "project", atomic=True),
    Intent.REQUEST_REVISION: Route(delegated.request_revision, "project", atomic=True),
    Intent.REQUEST_RENDER: Route(delegated.request_render, "project", atomic=True),
    Intent.APPROVE_DRAFT: Route(delegated.approve_draft, atomic=True),
    Intent.CREATE_PROJECT: Route(projects.create_project, atomic=True),
    Intent.REVIEW_PROJECT_DRAFT: Route(projects.review_project_draft),
    Intent.COMMIT_PROJECT_DRAFT: Route(projects.commit_project_draft, atomic=True),
    Intent.OPEN_ENGAGEMENT: Route(getting_around.open_engagement, atomic=True),
    Intent.CLOSE_ENGAGEMENT: Route(getting_around.close_engagement, atomic=True),
    Intent.NAVIGATE: Route(getting_around.navigate),
    Intent.ORIENT: Route(getting_around.orient),
    Intent.SAVE_FILTER: Route(own.save_filter, atomic=True),
    Intent.TUNE_SETTING: Route(own.tune_setting, atomic=True),
}


def route(context: Context, intent: Intent) -> Outcome:
    way = ROUTES[intent]
    if context.is_agent and not way.agents:
        return Outcome(Say.NOT_FOR_AGENTS)
    if not {"project": context.project, "memory": context.engagement, "": True}[way.needs]:
        return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, intent))
    return attempt(way.handler, context, atomic=way.atomic)


def attempt(handler: Handler, context: Context, *, atomic: bool = False) -> Outcome:
    """The outcome is returned only once the handler's transaction has committed."""
    try:
        with transaction.atomic() if atomic else nullcontext():
            return handler(context)
    except (Forbidden, NotFound) as refusal:
        return Outcome(Say.REFUSED, {"reason": refusal.detail})
    except Refusal as refusal:
        return Outcome(Say.NOT_POSSIBLE, {"reason": refusal.detail})
    except Exception:
        logger.exception("A turn's handler failed")
        return Outcome(Say.BROKE)
