"""A private note travels in an archive without its words, so that the chain is whole and nothing is disclosed."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import QuerySet

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.log import Entry, append_events
from loomworks.record.models import ERASED_MARK
from loomworks.record.visibility import unrestricted
from rooms.archive.tables import Row
from rooms.memory import events, transitions
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import all_versions, tally_of


def without_private_words(engagement: Engagement, texts: Iterator[Row]) -> Iterator[Row]:
    private = set(_private_versions(engagement).values_list("text_id", flat=True))
    return (row | {"body": ERASED_MARK, "salt": ""} if row["id"] in private else row for row in texts)


def withheld_texts(engagement: Engagement) -> list[UUID]:
    """Of a project that has just been loaded. Any other text that is blank fails verification."""
    return sorted(_private_versions(engagement).filter(text__salt="").values_list("text_id", flat=True))


@unrestricted()
def dismiss_withheld(engagement: Engagement, actor: ActorRef) -> None:
    """A note without its words must not wait for anybody."""
    held = list(_private_versions(engagement).filter(status__state=State.HELD))
    entries = [Entry(events.DISCARDED, version.assertion_id, transitions.about(version)) for version in held]
    appended = append_events(engagement=engagement, actor=actor, entries=entries)
    transitions.move(tally_of(engagement), list(zip(held, appended, strict=True)), State.DISCARDED)


@unrestricted()
def _private_versions(engagement: Engagement) -> QuerySet[AssertionVersion]:
    return all_versions().filter(status__engagement=engagement, status__private_to__isnull=False)
