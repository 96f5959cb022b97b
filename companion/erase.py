"""Conversations hold copies of notes: in what was said, in replies that quote it, and in proposals."""

from collections.abc import Iterator
from functools import partial
from uuid import UUID

from django.db.models import F, QuerySet

from companion.intents import Intent
from companion.models import Conversation, Proposal, Turn
from loomworks.engagements.models import Engagement
from loomworks.record.erasure import Copy, Erasure, Match, Sought
from loomworks.record.models import ERASED_MARK
from loomworks.record.phrases import Phrases, is_sentence
from rooms.memory.answers.models import Answer

# These replies carry excerpts, labels and names that no note's id leads to.
DIGESTS = {
    Intent.FIND_FILES,
    Intent.SHOW_MANIFESTATION,
    Intent.SHOW_SHAPES,
    Intent.REQUEST_DOWNLOAD,
    Intent.ASK_ABOUT_PROGRESS,
}
NAMING_PROJECTS = {Intent.CREATE_PROJECT, Intent.OPEN_ENGAGEMENT, Intent.GRANT_DELEGATION}


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        Conversation.objects.filter(focus=erasure.engagement).update(focus=None)


def find_copies(sought: Sought) -> Iterator[Copy]:
    project = sought.engagement
    # A member may have said the same words elsewhere, such as before opening the project.
    theirs = Turn.objects.filter(conversation__person__in=project.memberships.values("person"))
    made_from = _MadeFrom(sought, theirs)
    turns = theirs.exclude(message=ERASED_MARK, reply=ERASED_MARK).annotate(person_id=F("conversation__person"))
    # A turn that held a note leads to its twins, so it goes last.
    for turn in turns.order_by(F("held").asc(nulls_first=True)).iterator(chunk_size=500):
        row, remove = (Turn, turn.id), partial(_blank, turn.id)
        is_here = project.id in (turn.engagement_id, turn.subject_id)
        words = [
            turn.message,
            turn.reply,
            turn.aside,
            *(str(each) for button in turn.buttons for each in button.values()),
        ]
        words += [each for source in turn.sources or [] for each in source.values() if isinstance(each, str)]
        if made_from.covers(turn, words, is_here=is_here):
            yield Copy(row, remove)
        elif is_here or turn.engagement_id is None:  # What was said in another project is not this Operator's.
            only = list(Match) if is_here else [Match.CERTAIN, Match.SENTENCE]
            for match, excerpt in list(sought.matches(turn.id, words, only=only))[:1]:
                yield Copy(row, remove, "Your conversation", excerpt, match, turn.person_id)
    if sought.everything:
        for offer in theirs.exclude(buttons=[]).only("buttons").iterator(chunk_size=500):
            if _other_buttons(offer, project) != offer.buttons:
                yield Copy((Turn, offer.id), partial(_drop_buttons, offer.id))


class _MadeFrom:
    """Tells the turns that held, showed or drew on what is erased, whatever their words."""

    def __init__(self, sought: Sought, turns: QuerySet[Turn]) -> None:
        self.everything = sought.everything
        self.note_ids = set(map(str, sought.assertion_ids))
        # An answer goes when the model so much as read an erased note.
        gone = turns.filter(engagement=sought.engagement, answer_id__isnull=False)
        self.answerless = set(gone.exclude(answer_id__in=Answer.objects.values("id")).values_list("id", flat=True))
        # A button sends the same message again, so the turn that held a note may have had a twin.
        holding = turns.filter(held__engagement=sought.engagement).values_list("message", "held__assertion")
        self.said = {said for said, note_id in holding if sought.everything or note_id in sought.assertion_ids}
        names = sought.context if sought.everything else ()
        self.name, self.long_name = Phrases(names), Phrases(filter(is_sentence, names))

    def covers(self, turn: Turn, words: list[str], *, is_here: bool) -> bool:
        if not self.note_ids.isdisjoint([*turn.note_ids, *(source["item_id"] for source in turn.sources or [])]):
            return True
        if is_here:
            return self.everything or turn.intent in DIGESTS or turn.message in self.said or turn.id in self.answerless
        if turn.intent in NAMING_PROJECTS and any(map(self.name.appear_in, words)):
            return True
        return turn.engagement_id is None and (turn.message in self.said or any(map(self.long_name.appear_in, words)))


def _blank(turn_id: UUID, erasure: Erasure) -> None:
    Proposal.objects.filter(turn=turn_id).delete()
    Turn.objects.filter(id=turn_id).update(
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


def _other_buttons(turn: Turn, project: Engagement) -> list[dict[str, str]]:
    """Replies elsewhere offer the project as a button."""
    return [
        button
        for button in turn.buttons
        if button.get("engagement_id") != str(project.id) and project.address not in button.get("say", "").split()
    ]


def _drop_buttons(turn_id: UUID, erasure: Erasure) -> None:
    for turn in Turn.objects.filter(id=turn_id):
        Turn.objects.filter(id=turn_id).update(buttons=_other_buttons(turn, erasure.engagement))
