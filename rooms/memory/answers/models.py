from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NotRequired, TypedDict

from django.db import models
from django.utils import timezone

from loomworks.engagements.models import ProjectRow
from loomworks.language.dates import without_dates
from loomworks.language.sentences import sentences
from loomworks.language.words import content_terms, without_links
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.reader.notes import Day
from rooms.memory.search.highlights import Piece, Span, pieces

NOT_SAID = "The record does not say."
NOT_READ = "I cannot tell yet whether the record says."
NEARBY = "Nearby notes, which do not answer the question"
PERSONAL = "From Your space, which only you can see."
SHOWN_AT_FIRST = 12
FEWEST_WORDS_QUOTED = 4


class Role(models.TextChoices):
    """What a statement is to the answer. Its label is the heading over a run of them."""

    ANSWER = "answer", ""
    ALSO = "also", "Also"
    EARLIER = "earlier", "Before that"
    LATER = "later", "Since then"
    DECISION = "decision", "Decisions"
    ACTION = "action", "Actions"
    RISK = "risk", "Risks"
    QUESTION = "question", "Open questions"
    NOTE = "note", "Notes"
    OTHER = "other", "Other notes"
    UNLISTED = "unlisted", "Not in the register, but may belong"
    MEMBER = "member", "What I found, which may not be all"
    STEP = "step", "In order"
    NEARBY = "nearby", NEARBY


class AnswerPart(TypedDict):
    """A statement as it is stored. Those of the first release have only the first four."""

    text: str
    quotation: str
    mark: Span | None
    versions: list[str]
    words: NotRequired[Span | None]
    said_on: NotRequired[str]
    role: NotRequired[str]
    detail: NotRequired[str]


@dataclass(frozen=True)
class Statement:
    """`text` is the model's, and empty when the note is simply quoted.

    `mark` is the sentence of the quotation that answers, and `words` are the words of that sentence that do.
    """

    text: str
    quotation: str
    mark: Span | None
    versions: list[AssertionVersion]
    words: Span | None = None
    said_on: str = ""
    role: str = Role.ANSWER
    detail: str = ""

    @property
    def sentence(self) -> str:
        return " ".join(without_links(self.quotation[slice(*self.mark)] if self.mark else self.quotation, "").split())

    @property
    def pieces(self) -> list[Piece]:
        """The marked sentence, with the answering words marked in it."""
        start, end = self.mark or (0, len(self.quotation))
        marked = [(self.words[0] - start, self.words[1] - start)] if self.words else []
        return [
            Piece(without_links(text, ""), is_marked) for text, is_marked in pieces(self.quotation[start:end], marked)
        ]

    @property
    def before(self) -> str:
        return without_links(self.quotation[: self.mark[0]], "") if self.mark else ""

    @property
    def after(self) -> str:
        return without_links(self.quotation[self.mark[1] :], "") if self.mark else ""

    @property
    def group(self) -> str:
        return str(Role(self.role).label)

    @property
    def day(self) -> str:
        return str(Day.parse(self.said_on)) if self.said_on else ""

    @property
    def heading(self) -> str:
        """Left out where it only repeats the day."""
        headings = self.versions[0].heading
        return " › ".join([each for each in headings if not self.said_on or without_dates(each).strip(" ,.")][-2:])

    def __str__(self) -> str:
        numbers = ", ".join(f"#{version.display_number}" for version in self.versions)
        source = self.versions[0].assertion.source
        where = [self.heading, source.name if source else ""] if self.role == Role.ANSWER else []
        cited = "; ".join(filter(None, [numbers, self.day, self.detail, *where]))
        if self.text:
            return f"{self.text} ({cited})"
        # A page shows the note around the sentence. Where no words were singled out, the answer may run on.
        following = sentences(self.after)[:1] if self.role == Role.ANSWER and not self.words else []
        goes_on = "".join(
            f" It goes on: “{' '.join(each.split())}”"
            for each in following
            if len(content_terms(each)) >= FEWEST_WORDS_QUOTED
        )
        return f"“{self.sentence}” ({cited}){goes_on}"


class Answer(ProjectRow):
    """Read it through the selectors, which load its citations. The question is not kept: it is its asker's own."""

    exported = False

    class Mode(models.TextChoices):
        WRITTEN = "written"
        QUOTED = "quoted"
        NOTHING = "nothing"

    fingerprint = models.CharField(max_length=64, null=True, help_text="Of the question. Empty if it is not reused.")  # noqa: DJ001
    position = models.PositiveBigIntegerField(help_text="Of the last commit or retraction that it takes in.")
    mode = models.CharField(max_length=16, choices=Mode)
    model = models.CharField(max_length=100, blank=True)
    parts = models.JSONField(default=list, help_text="The statements.")
    nearby_parts = models.JSONField(default=list, help_text="Notes that come near, when none answers.")
    lead = models.TextField(blank=True, help_text="The server's words before the statements, such as a count.")
    total = models.PositiveIntegerField(null=True, help_text="For a list: how many there are, shown or not.")
    unread = models.BooleanField(default=False, help_text="Nothing answers, but not everything could be read.")
    remarks = models.JSONField(default=list, help_text="The server's words on how it was made, and what was dropped.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["engagement", "position", "fingerprint"], name="one_answer_per_question")
        ]

    @property
    def answered(self) -> bool:
        return self.mode != self.Mode.NOTHING

    @property
    def is_personal(self) -> bool:
        return self.engagement.is_personal

    @cached_property
    def statements(self) -> list[Statement]:
        return self._statements(self.parts)

    @cached_property
    def nearby(self) -> list[Statement]:
        return self._statements(self.nearby_parts)

    @property
    def shown(self) -> list[Statement]:
        return [*self.statements, *self.nearby][:SHOWN_AT_FIRST]

    @property
    def folded(self) -> list[Statement]:
        return self.statements[SHOWN_AT_FIRST:]

    @property
    def sources(self) -> list[AssertionVersion]:
        """The cited versions, best first. Nearby notes are not among them."""
        return [use.version for use in self.uses.all() if use.cited]

    @property
    def opening(self) -> str:
        return self.lead or ("" if self.answered else NOT_READ if self.unread else NOT_SAID)

    @property
    def text(self) -> str:
        """The whole reply, as plain text."""
        blocks = [PERSONAL if self.answered and self.is_personal else "", self.opening]
        for group, run in groupby([*self.statements, *self.nearby], key=lambda each: each.group):
            lines = list(map(str, run))
            blocks += ["\n- ".join([f"{group}:", *lines])] if group else lines
        return "\n\n".join(filter(None, [*blocks, " ".join(self.remarks)]))

    def _statements(self, parts: list[AnswerPart]) -> list[Statement]:
        versions = {str(use.version_id): use.version for use in self.uses.all()}
        return [
            Statement(
                part["text"],
                part["quotation"],
                _span(part["mark"]),
                [versions[id] for id in part["versions"]],
                _span(part.get("words")),
                part.get("said_on", ""),
                part.get("role", Role.ANSWER),
                part.get("detail", ""),
            )
            for part in parts
        ]


def _span(stored: Span | None) -> Span | None:
    return (stored[0], stored[1]) if stored else None


class AnswerUse(ProjectRow):
    """A version that an answer cites, shows as nearby, or that the model read while writing it."""

    exported = False

    answer = models.ForeignKey(Answer, on_delete=models.CASCADE, related_name="uses")
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    rank = models.PositiveSmallIntegerField()
    cited = models.BooleanField()

    class Meta:
        ordering = ["rank"]
