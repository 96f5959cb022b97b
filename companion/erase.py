"""Conversations hold copies of notes: in what was said, in replies that quote it, and in proposals."""

from django.db.models import Q

from companion.intents import Intent
from companion.language.places import mention_of
from companion.models import Conversation, Proposal, Turn
from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK
from rooms.memory.answers.models import AnswerUse

# These replies carry excerpts, labels and names that no note's id leads to.
DIGESTS = {
    Intent.FIND_FILES,
    Intent.SHOW_MANIFESTATION,
    Intent.SHOW_SHAPES,
    Intent.REQUEST_DOWNLOAD,
    Intent.ASK_ABOUT_PROGRESS,
}
BATCH = 500


def erase(erasure: Erasure) -> None:
    project = erasure.engagement
    # A member may have said the same words elsewhere, such as before opening the project.
    theirs = Turn.objects.filter(Q(conversation__person__in=project.memberships.values("person")))
    copies = _Copies(erasure)
    doomed = [turn.id for turn in theirs.iterator() if copies.are_in(turn)]
    for start in range(0, len(doomed), BATCH):
        batch = doomed[start : start + BATCH]
        Proposal.objects.filter(turn__in=batch).delete()
        Turn.objects.filter(id__in=batch).update(
            message=ERASED_MARK,
            reply=ERASED_MARK,
            aside="",
            asks="",
            sources=None,
            buttons=[],
            note_ids=[],
            approval_ids=[],
            answer_id=None,
            informs=False,
        )
    if erasure.everything:
        Conversation.objects.filter(focus=project).update(focus=None)


class _Copies:
    def __init__(self, erasure: Erasure) -> None:
        self.erasure = erasure
        self.note_ids = {str(id) for id in erasure.assertion_ids}
        # The model may have drawn on a note that it read and did not cite.
        uses = AnswerUse.objects.filter(engagement=erasure.engagement).values_list("answer_id", "version__assertion_id")
        self.answer_ids = {answer_id for answer_id, note_id in uses.iterator() if note_id in erasure.assertion_ids}
        # A reply quotes a note without its full stop, and a person may have typed it in another case.
        self.passages = [folded for passage in erasure.passages if (folded := _folded(passage).rstrip(".!"))]
        self.name = mention_of(erasure.engagement.name)

    def are_in(self, turn: Turn) -> bool:
        here = self.erasure.engagement.id in (turn.engagement_id, turn.subject_id)
        words = _folded(" ".join([turn.message, turn.reply, *(button["label"] for button in turn.buttons)]))
        if self.erasure.everything and (here or self.name.search(words)):
            return True
        named = {*turn.note_ids, *(source["item_id"] for source in turn.sources or [])}
        if named & self.note_ids or turn.answer_id in self.answer_ids or (here and turn.intent in DIGESTS):
            return True
        return any(passage in words and mention_of(passage).search(words) for passage in self.passages)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
