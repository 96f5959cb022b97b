"""What a project dismisses again and again. Only counts: nothing is filtered or decided because of them."""

from typing import Any, NamedTuple

from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Lower

from loomworks.engagements.models import Engagement
from rooms.considerations.models import Consideration, Outcome
from rooms.memory.models import AssertionVersion, State

MOST_OF_A_KIND = 10
KINDS = {
    "constraint": "Drift from this constraint",
    "question": "This question",
    "note": "This note",
    "source": "Notes from this source",
    "agent": "Notes from this agent",
}


class Pattern(NamedTuple):
    kind: str
    subject: str
    times: int

    @property
    def label(self) -> str:
        return KINDS[self.kind]


def dismissal_patterns(engagement: Engagement) -> list[Pattern]:
    questions = Consideration.objects.filter(engagement=engagement, outcome=Outcome.DISMISSED).exclude(
        question__salt=""
    )
    notes = AssertionVersion.objects.filter(status__engagement=engagement, status__state=State.DISCARDED)
    notes = notes.exclude(text__salt="")
    groupings: dict[str, tuple[QuerySet[Any], str]] = {
        "constraint": (questions.filter(constraint__isnull=False), "constraint__body"),
        "question": (questions.filter(constraint=None), "question__body"),
        "note": (notes, "text__body"),
        "source": (notes.filter(assertion__source__isnull=False), "assertion__source__name"),
        "agent": (notes.filter(author_agent__isnull=False, assertion__source=None), "author_agent__name"),
    }
    patterns = []
    for kind, (rows, column) in groupings.items():
        counted = rows.values(alike=Lower(column)).annotate(times=Count("id"), subject=Min(column))
        repeated = counted.filter(times__gt=1).order_by("-times", "alike")[:MOST_OF_A_KIND]
        patterns += [Pattern(kind, row["subject"], row["times"]) for row in repeated]
    return sorted(patterns, key=lambda pattern: -pattern.times)
