"""Answers from saved notes, where they came from, and finding files."""

import logging
from itertools import takewhile

from companion.context import Context
from companion.handlers.checks import check_pasted_text
from companion.intents import Intent
from companion.language.check_requests import text_to_check
from companion.language.requests import file_query
from companion.outcomes import Outcome, Source, bulleted, excerpt, note_source
from companion.selectors import last_turn
from companion.wording import Say
from loomworks.errors import Refusal
from loomworks.record.access import access_engagement
from loomworks.text import counted
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.followups import EXCHANGES_HEEDED, Exchange
from rooms.memory.answers.models import Answer
from rooms.memory.answers.selectors import answers_by_id
from rooms.memory.uploads import finding

logger = logging.getLogger(__name__)


def ask_about_past_input(context: Context) -> Outcome:
    if (text := text_to_check(context.message)) is not None:
        return check_pasted_text(context, text)
    try:
        answer = answer_question(
            engagement=context.here,
            actor=context.actor,
            question=context.message,
            earlier=_earlier_questions(context),
            with_own_space=True,
        )
    except Refusal:
        raise
    except Exception:
        logger.exception("A search of notes failed")
        return Outcome(Say.SEARCH_FAILED)
    return Outcome(
        Say.ANSWER if answer.answered else Say.NO_ANSWER,
        {"answer": answer.text},
        sources=[note_source(note, personal=answer.is_personal) for note in answer.sources],
        answer_id=answer.id,
        model=answer.model,
    )


def explain_answer(context: Context) -> Outcome:
    """The stored turn speaks for itself. No model is asked to judge an earlier answer."""
    last = last_turn(context.conversation, informs=True)
    if last and last.engagement_id not in (None, context.engagement and context.engagement.id):
        access_engagement(actor=context.actor, engagement_id=last.engagement_id)
    if last and last.is_models_words:
        return Outcome(Say.LAST_WAS_TALK, sources=last.sources)
    if last is None or not last.sources:
        return Outcome(Say.NO_ANSWER_YET, sources=[])
    answer = answers_by_id([last.answer_id]).get(last.answer_id) if last.answer_id else None
    lines = _with_quotations(answer) if answer else bulleted(source["label"] for source in last.sources)
    return Outcome(
        Say.ANSWER_EXPLAINED, {"lines": lines}, sources=last.sources, answer_id=last.answer_id, subject=last.engagement
    )


def find_files(context: Context) -> Outcome:
    try:
        found = finding.find_files(engagement=context.here, query=file_query(context.message), limit=context.rows_shown)
    except Exception:
        logger.exception("A search of files failed")
        return Outcome(Say.SEARCH_FAILED)
    if not found:
        return Outcome(Say.NO_FILES, sources=[])
    lines = [f"{each.upload.name}: “{excerpt(each.note.content)}”" if each.note else each.upload.name for each in found]
    uploads = [each.upload for each in found]
    return Outcome(
        Say.FILES_FOUND,
        {"count": counted(len(found), "file"), "lines": bulleted(lines)},
        sources=[
            Source(kind="file", item_id=str(each.id), display_number=None, label=each.name, url=each.get_absolute_url())
            for each in uploads
        ],
    )


def _earlier_questions(context: Context) -> list[Exchange]:
    """The person's own last questions, which may say what "it" is. The Companion's words are never used."""
    turns = context.conversation.turns.order_by("-created_at")[:EXCHANGES_HEEDED]
    asked = takewhile(
        lambda turn: (turn.intent, turn.engagement_id) == (Intent.ASK_ABOUT_PAST_INPUT, context.here.id), turns
    )
    return [Exchange(turn.message, turn.answer_id) for turn in asked][::-1]


def _with_quotations(answer: Answer) -> str:
    return bulleted(f"{each}, from “{each.quotation}”" if each.text else str(each) for each in answer.statements)
