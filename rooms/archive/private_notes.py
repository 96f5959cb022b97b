"""A private note or request travels in an archive without its words: the chain is whole, and nothing is told."""

from collections.abc import Iterator
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.log import Entry, append_events
from loomworks.record.models import ERASED_MARK, Text
from loomworks.record.visibility import unrestricted
from rooms.archive.tables import Row
from rooms.memory import events, transitions
from rooms.memory.models import State
from rooms.memory.selectors import held_versions, tally_of


def without_private_words(engagement: Engagement, texts: Iterator[Row]) -> Iterator[Row]:
    private = _private_texts(engagement)
    return (row | {"body": ERASED_MARK, "salt": ""} if row["id"] in private else row for row in texts)


def withheld_texts(engagement: Engagement) -> list[UUID]:
    """Of a project that has just been loaded. Any other text that is blank fails verification."""
    blank = Text.objects.filter(engagement=engagement, salt="").values_list("id", flat=True)
    return sorted(_private_texts(engagement).intersection(blank))


@unrestricted()
def dismiss_withheld(engagement: Engagement, actor: ActorRef) -> None:
    """A note without its words must not wait for anybody."""
    held = list(held_versions(engagement).filter(status__private_to__isnull=False))
    entries = [Entry(events.DISCARDED, version.assertion_id, transitions.about(version)) for version in held]
    appended = append_events(engagement=engagement, actor=actor, entries=entries)
    transitions.move(tally_of(engagement), list(zip(held, appended, strict=True)), State.DISCARDED)


def _private_texts(engagement: Engagement) -> set[UUID]:
    return {text_id for path in settings.PRIVATE_TEXTS for text_id in import_string(path)(engagement)}
