"""What each app is handed when an Operator erases. docs/architecture.md says how an app takes part."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import TypeVar
from uuid import UUID

from django.db.models import Model

from loomworks.engagements.models import Engagement
from loomworks.record.models import Text
from loomworks.record.phrases import Phrases, Secrets, without

IDS_PER_QUERY = 1_000
Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int = IDS_PER_QUERY) -> Iterator[list[Item]]:
    """For `__in`: SQLite usually takes no more than 32,766 values in a query."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


@dataclass
class Erasure:
    """One step: a short transaction, under the project's lock, that every eraser sees, from the ground up.

    An eraser removes what these ids lead to, and scans nothing, since there may be hundreds of steps. It adds to
    `text_ids` the `Text` rows that must be blanked, and to `files` the stored files that must go.
    """

    engagement: Engagement
    everything: bool = False  # The last step for a whole project, whose words have all been blanked by then.
    assertion_ids: frozenset[UUID] = frozenset()
    source_id: UUID | None = None  # Set in the step that takes the last of a file's notes.
    changed: defaultdict[type[Model], set[UUID]] = field(default_factory=lambda: defaultdict(set))  # They lost words.
    reworded_ids: set[UUID] = field(default_factory=set)  # Notes that stay, and lost words from their text or heading.
    text_ids: set[UUID] = field(default_factory=set)
    digests: dict[UUID, str] = field(default_factory=dict)  # Of the texts that were rewritten.
    files: set[str] = field(default_factory=set)

    def rewrite(self, text: Text, body: str) -> None:
        """With a new salt, or the digests already in the chain could be used to test a guess at the old words."""
        text.body, text.salt = body, secrets.token_hex(16)
        text.save(update_fields=["body", "salt"])
        self.digests[text.id] = text.digest


class Match(StrEnum):
    CERTAIN = "certain"  # A secret, or something made from an erased note. It goes.
    SENTENCE = "sentence"  # It goes unless the Operator keeps it.
    WORDS = "words"  # It stays unless the Operator ticks it.


@dataclass(frozen=True)
class Copy:
    """Erased words, found somewhere that no note's id leads to. The preview lists it, and the erasure removes it."""

    row: tuple[type[Model], UUID]
    remove: Callable[[Erasure], object]  # Runs later, under the lock, so it reads its row again.
    place: str = ""  # Empty for what the preview does not list one by one.
    words: str = ""
    match: Match = Match.CERTAIN
    owner_id: UUID | None = None  # Nobody else may be told that it exists.

    @property
    def id(self) -> UUID:
        return self.row[1]


@dataclass
class Sought:
    """All that one erasure is after. A finder reads it outside any transaction, and changes nothing."""

    engagement: Engagement
    everything: bool = False
    assertion_ids: frozenset[UUID] = frozenset()
    source_id: UUID | None = None
    secrets: tuple[str, ...] = ()  # Keys in the notes, and what the Operator named.
    sentences: tuple[str, ...] = ()  # The notes' words, where they are long and no other note has them.
    words: tuple[str, ...] = ()  # The rest, which may be anybody's.
    context: tuple[str, ...] = ()  # The notes' headings and their sources' names.
    also: frozenset[UUID] = frozenset()  # Ticked.
    keep: frozenset[UUID] = frozenset()  # Unticked.
    offering: bool = False  # For a preview, which also lists what would stay.

    def goes(self, copy: Copy) -> bool:
        return self._goes(copy.match, copy.id)

    def matches(
        self, row_id: UUID, texts: Iterable[str], *, only: Iterable[Match] = Match
    ) -> Iterator[tuple[Match, str]]:
        """Each way in which a row matches, with an excerpt. A row has one tick, so a sentence hides mere words."""
        texts = list(texts)
        for match in only:
            if self.offering or self._goes(match, row_id):
                found = ((text, span) for text in texts for span in self._phrases[match].spans_in(text))
                if first := next(found, None):
                    yield match, _excerpt(first[0], *first[1])
                    if match == Match.SENTENCE:
                        return

    def redact(self, row_id: UUID, text: str, *, only: Iterable[Match] = Match, same_length: bool = False) -> str:
        going = [self._phrases[match] for match in only if self._goes(match, row_id)]
        return without(text, (span for each in going for span in each.spans_in(text)), same_length=same_length)

    def has_secret(self, text: str) -> bool:
        return self._phrases[Match.CERTAIN].appear_in(text)

    def _goes(self, match: Match, row_id: UUID) -> bool:
        return match == Match.CERTAIN or (row_id not in self.keep if match == Match.SENTENCE else row_id in self.also)

    @cached_property
    def _phrases(self) -> dict[Match, Phrases]:
        return {
            Match.CERTAIN: Secrets(self.secrets),
            Match.SENTENCE: Phrases(self.sentences),
            Match.WORDS: Phrases(self.words if self.offering or self.also else ()),
        }


def _excerpt(text: str, start: int, end: int, *, around: int = 60, longest: int = 240) -> str:
    first, last = max(0, start - around), min(end + around, start + longest)
    return f"{'…' * (first > 0)}{text[first:last]}{'…' * (last < len(text))}"
