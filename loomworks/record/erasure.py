"""What an Operator's erasure hands to each app's eraser."""

from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from loomworks.engagements.models import Engagement
from loomworks.record.phrases import Phrases, could_be_a_secret, is_telling


@dataclass
class Erasure:
    """Erasers run in one transaction, under the project's lock, from the top of the import order down.

    An eraser overwrites its own columns with `ERASED_MARK` or deletes derived rows. It adds to `text_ids` the
    `Text` rows that copy the erased words, and to `files` the stored files that do.
    """

    engagement: Engagement
    everything: bool = False  # The whole project. Every `Text` row goes, listed or not.
    assertion_ids: frozenset[UUID] = frozenset()
    version_ids: frozenset[UUID] = frozenset()
    source_id: UUID | None = None  # Set when a file is erased, with all of its notes.
    passages: tuple[str, ...] = ()  # The erased notes' words, for finding copies that no id leads to.
    text_ids: set[UUID] = field(default_factory=set)
    files: set[str] = field(default_factory=set)

    def appears_in(self, text: str) -> bool:
        return self._sought.appear_in(text)

    @cached_property
    def _sought(self) -> Phrases:
        """An Operator who picks one note means those very words. A file also has lines such as "Summary"."""
        return Phrases(filter(is_telling if self.source_id else could_be_a_secret, self.passages))
