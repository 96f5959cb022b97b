"""A note's history, told from its events: who did what, in which role."""

from dataclasses import dataclass
from datetime import date

from django.utils import dateformat

from loomworks.accounts.actors import Channel
from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.models import Assertion, AssertionVersion
from rooms.memory.room.diff import Run, word_diff

ROLES = {
    events.HELD.name: "Added",
    events.REVISED.name: "Revised",
    events.SENT.name: "Sent for review",
    events.COMMITTED.name: "Confirmed",
    events.DISCARDED.name: "Dismissed",
    events.LAPSED.name: "Taken back, as its file no longer has it",
    events.RETRACTED.name: "Withdrawn",
    events.MOVED.name: "Moved to another project",
    events.KEPT_BOTH.name: "Kept beside a note that it seems to contradict",
    events.KEPT.name: "Reviewed and kept",
}
CHANNELS: dict[str, str] = {Channel.PAGE: "on a page", Channel.CHAT: "in chat", Channel.API: "by API"}
WRITINGS = (events.HELD.name, events.REVISED.name)


@dataclass(frozen=True)
class Step:
    event: Event
    version: AssertionVersion | None
    based_on: AssertionVersion | None

    @property
    def role(self) -> str:
        data = self.event.data
        if self.written and not self.based_on:
            return ROLES[events.HELD.name]
        if self.event.kind == events.MARKED.name:
            return "Marked internal" if data["internal"] else "No longer marked internal"
        if self.event.kind == events.MARK_INHERITED.name:
            return f"Marked internal, like #{data['original']},"
        if self.event.kind == events.REVIEW_SET.name:
            day = data["review_by"] and dateformat.format(date.fromisoformat(data["review_by"]), "j F Y")
            return f"Review set for {day}" if day else "Review date removed"
        return ROLES.get(self.event.kind, self.event.phrase.capitalize())

    @property
    def written(self) -> AssertionVersion | None:
        """The version that this step made, if it made one."""
        return self.version if self.event.kind in WRITINGS else None

    @property
    def by(self) -> str:
        return self.written.author_name if self.written else str(self.event.responsible or "Loomworks")

    @property
    def channel(self) -> str:
        return CHANNELS.get(self.event.channel, "")

    @property
    def rationale(self) -> str | None:
        reason = self.version.status.rationale if self.version and self.event.kind == events.RETRACTED.name else None
        return reason.body if reason else None

    @property
    def diff(self) -> list[Run]:
        return word_diff(self.based_on.content, self.written.content) if self.based_on and self.written else []


def story_of(assertion: Assertion, versions: list[AssertionVersion]) -> list[Step]:
    """Oldest first. A revision is compared with the version that its author saw."""
    numbered = {version.number: version for version in versions}
    found = Event.objects.filter(subject_id=assertion.id).select_related("responsible").order_by("position")
    steps, standing, held = [], None, None
    for event in found:
        if event.engagement_id != assertion.engagement_id:
            continue
        version = numbered.get(event.data.get("version", 0))
        if version is None and "version" in event.data:  # Private words, edited away before the note was shared.
            continue
        steps.append(Step(event, version, held or standing))
        if event.kind in WRITINGS:
            held = version
        elif event.kind == events.COMMITTED.name:
            standing, held = version, None
        elif event.kind in (events.DISCARDED.name, events.LAPSED.name):
            held = None
    return steps
