from dataclasses import dataclass
from functools import cached_property

from django.db import models
from django.utils import timezone

from loomworks.engagements.models import ProjectRow
from rooms.memory.models import AssertionVersion
from rooms.memory.search.highlights import Piece, pieces

NOTHING_ON_THAT = "The record has nothing on that."


@dataclass(frozen=True)
class Statement:
    """`text` is the model's, and empty when the note is simply quoted. `mark` is a span of the quotation."""

    text: str
    quotation: str
    mark: tuple[int, int] | None
    versions: list[AssertionVersion]

    @property
    def pieces(self) -> list[Piece]:
        return pieces(self.quotation, [self.mark] if self.mark else [])

    def __str__(self) -> str:
        numbers = ", ".join(f"#{version.display_number}" for version in self.versions)
        return f"{self.text} ({numbers})" if self.text else f"“{self.quotation}” ({numbers})"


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
    remarks = models.JSONField(default=list, help_text="The server's words on how it was made, and what was dropped.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["engagement", "position", "fingerprint"], name="one_answer_per_question")
        ]

    @property
    def found_nothing(self) -> bool:
        return self.mode == self.Mode.NOTHING

    @cached_property
    def statements(self) -> list[Statement]:
        versions = {str(use.version_id): use.version for use in self.uses.all()}
        return [
            Statement(
                part["text"],
                part["quotation"],
                part["mark"] and tuple(part["mark"]),
                [versions[id] for id in part["versions"]],
            )
            for part in self.parts
        ]

    @property
    def sources(self) -> list[AssertionVersion]:
        """The cited versions, best first."""
        return [use.version for use in self.uses.all() if use.cited]

    @property
    def text(self) -> str:
        """The whole reply, as plain text."""
        body = "\n\n".join(map(str, self.statements)) or NOTHING_ON_THAT
        return f"{body}\n\n{' '.join(self.remarks)}".strip()


class AnswerUse(ProjectRow):
    """A version that an answer cites, or that the model read while writing it."""

    exported = False

    answer = models.ForeignKey(Answer, on_delete=models.CASCADE, related_name="uses")
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    rank = models.PositiveSmallIntegerField()
    cited = models.BooleanField()

    class Meta:
        ordering = ["rank"]
