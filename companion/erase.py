"""Conversations hold copies of notes: in what was said, in replies that quote it, and in proposals."""

from django.db.models import QuerySet

from companion.intents import Intent
from companion.models import Conversation, Proposal, Turn
from loomworks.engagements.models import Engagement
from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK
from loomworks.record.phrases import Phrases, is_telling
from rooms.memory.answers.models import AnswerUse

# These replies carry excerpts, labels and names that no note's id leads to.
DIGESTS = {
    Intent.FIND_FILES,
    Intent.SHOW_MANIFESTATION,
    Intent.SHOW_SHAPES,
    Intent.REQUEST_DOWNLOAD,
    Intent.ASK_ABOUT_PROGRESS,
}
NAMING_PROJECTS = {Intent.CREATE_PROJECT, Intent.OPEN_ENGAGEMENT, Intent.GRANT_DELEGATION}
BATCH = 500


def erase(erasure: Erasure) -> None:
    project = erasure.engagement
    # A member may have said the same words elsewhere, such as before opening the project.
    theirs = Turn.objects.filter(conversation__person__in=project.memberships.values("person"))
    if erasure.everything:
        _forget_project(project, theirs)
    copies = _Copies(erasure, theirs)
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


def _forget_project(project: Engagement, turns: QuerySet[Turn]) -> None:
    """Replies elsewhere offer it as a button."""
    Conversation.objects.filter(focus=project).update(focus=None)
    for turn in list(turns.exclude(buttons=[]).only("buttons")):
        kept = [
            button
            for button in turn.buttons
            if button.get("engagement_id") != str(project.id) and project.address not in button.get("say", "").split()
        ]
        if kept != turn.buttons:
            Turn.objects.filter(id=turn.id).update(buttons=kept)


class _Copies:
    def __init__(self, erasure: Erasure, turns: QuerySet[Turn]) -> None:
        self.erasure = erasure
        self.note_ids = {str(id) for id in erasure.assertion_ids}
        # The model may have drawn on a note that it read and did not cite.
        uses = AnswerUse.objects.filter(engagement=erasure.engagement).values_list("answer_id", "version__assertion_id")
        self.answer_ids = {answer_id for answer_id, note_id in uses.iterator() if note_id in erasure.assertion_ids}
        # A button sends the same message again, so the turn that held a note may have had a twin.
        holding = turns.filter(held__engagement=erasure.engagement).values_list("message", "held__assertion")
        self.said = {said for said, note_id in holding if erasure.everything or note_id in erasure.assertion_ids}
        names = [erasure.engagement.name] if erasure.everything else []
        self.name, self.telling = Phrases(names), Phrases(filter(is_telling, [*erasure.passages, *names]))

    def are_in(self, turn: Turn) -> bool:
        named = {*turn.note_ids, *(source["item_id"] for source in turn.sources or [])}
        if named & self.note_ids or turn.answer_id in self.answer_ids:
            return True
        words = " ".join([turn.message, turn.reply, *(button["label"] for button in turn.buttons)])
        if self.erasure.engagement.id in (turn.engagement_id, turn.subject_id):
            is_copy = turn.intent in DIGESTS or turn.message in self.said or self.erasure.appears_in(words)
            return self.erasure.everything or is_copy
        if turn.intent in NAMING_PROJECTS and self.name.appear_in(words):
            return True
        # What was said in another project is not this Operator's to erase.
        return turn.engagement_id is None and (turn.message in self.said or self.telling.appear_in(words))
