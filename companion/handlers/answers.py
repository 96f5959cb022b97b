"""Answers from saved notes, where they came from, and finding files."""

import logging

from companion.context import Context
from companion.language.requests import file_query
from companion.outcomes import Outcome, Source, bulleted, counted, excerpt, note_source
from companion.selectors import last_turn, saved_notes_about
from companion.wording import Say
from loomworks.engagements.access import access_engagement
from loomworks.errors import Refusal
from rooms.memory.uploads import finding

logger = logging.getLogger(__name__)


def ask_about_past_input(context: Context) -> Outcome:
    try:
        notes = saved_notes_about(context.here, context.message, limit=3)
    except Refusal:
        raise
    except Exception:
        logger.exception("A search of notes failed")
        return Outcome(Say.SEARCH_FAILED)
    if not notes:
        return Outcome(Say.NO_ANSWER, sources=[])
    sources = [note_source(note, personal=context.here.is_personal) for note in notes]
    return Outcome(Say.ANSWER, {"answer": bulleted(note.content for note in notes)}, sources=sources)


def explain_answer(context: Context) -> Outcome:
    """The stored turn speaks for itself. No model is asked to judge an earlier answer."""
    last = last_turn(context.conversation, informs=True)
    if last and last.engagement_id not in (None, context.engagement and context.engagement.id):
        access_engagement(actor=context.actor, engagement_id=last.engagement_id)
    if last and last.is_models_words:
        return Outcome(Say.LAST_WAS_TALK, sources=last.sources)
    if last is None or not last.sources:
        return Outcome(Say.NO_ANSWER_YET, sources=[])
    lines = f"{last.reply}\nSources: {', '.join(source['label'] for source in last.sources)}."
    return Outcome(Say.ANSWER_EXPLAINED, {"lines": lines}, sources=last.sources, subject=last.engagement)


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
