"""One question put to one project, and the notes that it may be about."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from rooms.memory.answers import registers
from rooms.memory.answers.anchors import Anchors, anchors_of
from rooms.memory.answers.outcomes import in_plain_words
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Question
from rooms.memory.models import AssertionVersion
from rooms.memory.search.loading import load_versions
from rooms.memory.search.selectors import QUERY_LIMIT, Filters, Found, Hit, search_notes


@dataclass(frozen=True)
class Inquiry:
    """A follow-up has the note that was last quoted as `near`, and may have `required` terms: one of each set."""

    engagement: Engagement
    position: int
    question: Question
    asker: Person | None = None
    near: AssertionVersion | None = None
    required: Sequence[Collection[str]] = ()

    @cached_property
    def anchors(self) -> Anchors:
        return anchors_of(self.question, project_name=self.engagement.name)

    @cached_property
    def filters(self) -> Filters:
        return Filters(as_of=self.position, holding=self.anchors.holding)

    @cached_property
    def wording(self) -> str:
        """For the English models. Every note is about the project, so its name tells nothing."""
        project = rf" (?:for|of|at|in) (?:the )?{re.escape(self.engagement.name)}\b(?=\W*$)"
        return in_plain_words(re.sub(project, "", self.question.timeless, flags=re.I))[:QUERY_LIMIT]

    def asking(self, question: Question) -> "Inquiry":
        return replace(self, question=question)

    def search(self, words: str, *, limit: int, among: Collection[int] | None = None) -> Found:
        filters = replace(self.filters, among=among)
        return search_notes(engagement=self.engagement, query=words[:QUERY_LIMIT], limit=limit, filters=filters)

    def search_nearby(self, words: str, *, limit: int) -> list[Hit]:
        if self.near is None:
            return []
        if source_id := self.near.assertion.source_id:
            filters = replace(self.filters, source_id=source_id)
            return search_notes(engagement=self.engagement, query=words, limit=limit, filters=filters).hits
        return self.search(words, limit=1, among=[self.near.status.committed_position or 0]).hits

    def admits(self, passage: Passage) -> bool:
        has_its_terms = all(not passage.terms.isdisjoint(each) for each in self.required)
        return has_its_terms and not passage.is_boilerplate and self.anchors.admit(passage)

    def passages(self, hits: Iterable[Hit]) -> dict[Passage, Hit]:
        """In order, each note once."""
        once: dict[AssertionVersion, Hit] = {}
        for hit in hits:
            once.setdefault(hit.version, hit)
        asked = load_versions(self.engagement.id, [key for hit in once.values() if (key := hit.ranked.replies_to)])
        found = {}
        for passage, hit in zip(registers.passages_of(list(once)), once.values(), strict=True):
            before = Passage(asked[hit.ranked.replies_to]) if hit.ranked.replies_to in asked else None
            replies = before and before.sentences and before.asks(-1)
            found[replace(passage, prompt=before.sentences[-1]) if before and replies else passage] = hit
        return found
