"""What a handler hands back: a line of wording, its facts, and what the page shows with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict
from uuid import UUID

from django.urls import reverse

from companion.intents import Intent
from companion.wording import HELD_FOR_TEAM, HELD_IN_SPACE, HELD_PRIVATELY, Say
from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.reader.notes import Day

SourceKind = Literal["note", "personal_note", "file", "snapshot", "draft", "artifact"]
LONGEST_EXCERPT = 240
PROJECTS_OFFERED = 5


class Source(TypedDict):
    kind: SourceKind
    item_id: str
    display_number: int | None
    label: str
    url: str
    said_on: NotRequired[str | None]


class Button(TypedDict):
    """A link, or a way to carry on: `say` sends new words, and `intent` alone sends the same message with a hint."""

    label: str
    url: NotRequired[str]
    say: NotRequired[str]
    intent: NotRequired[str]
    engagement_id: NotRequired[str]


@dataclass(frozen=True)
class Offer:
    """One target of a two-step change. With no text, the offer is to withdraw it."""

    version: AssertionVersion
    text: str = ""


@dataclass(frozen=True)
class Outcome:
    say: Say
    facts: Mapping[str, object] = field(default_factory=dict)
    sources: Sequence[Source] | None = None  # None when nothing was looked for; empty when nothing was found.
    notes: Sequence[AssertionVersion] = ()  # Shown as cards.
    approval_ids: Sequence[UUID] = ()
    buttons: Sequence[Button] = ()
    offers: Sequence[Offer] = ()
    held: AssertionVersion | None = None  # What "that" means from now on.
    answer_id: UUID | None = None
    subject: Engagement | None = None  # The project that it is about, where that is not the open one.
    asks: str | None = None  # The question about a new project that comes next; "" ends the questions.
    go_to: str = ""
    model: str = ""
    aside: str = ""

    @property
    def text(self) -> str:
        return self.say.text.format_map(self.facts).strip()


def note_source(version: AssertionVersion, *, personal: bool) -> Source:
    day = f" · {Day.parse(version.said_on)}" if version.said_on else ""
    return Source(
        kind="personal_note" if personal else "note",
        item_id=str(version.assertion_id),
        display_number=version.display_number,
        label=f"{'Your space ' if personal else ''}#{version.display_number}{day}",
        said_on=version.said_on,
        url=reverse("memory:note", args=[version.engagement_id, version.assertion_id]),
    )


def where_held(version: AssertionVersion) -> str:
    if version.engagement.is_personal:
        return HELD_IN_SPACE
    return (HELD_PRIVATELY if version.is_private else HELD_FOR_TEAM).format(project=version.engagement.name)


def bulleted(lines: Iterable[str], *, of: int = 0) -> str:
    """`of` is how many there are in all, so that a list that was cut says so."""
    shown = [f"• {line}" for line in lines]
    return "\n".join([*shown, f"…and {of - len(shown):,} more."] if of > len(shown) else shown)


def excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_EXCERPT else line[:LONGEST_EXCERPT].rstrip() + "…"


def project_buttons(projects: Sequence[Engagement], intent: Intent) -> list[Button]:
    """Each sends the same message again, in that project."""
    recent = [
        Button(label=each.name, intent=intent, engagement_id=str(each.id)) for each in projects[:PROJECTS_OFFERED]
    ]
    return recent or [Button(label="Start a project", say="Create a project")]
