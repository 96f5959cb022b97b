"""A note as it is read for an answer: its sentences, its setting, and what was read from it earlier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from loomworks.language.sentences import sentence_spans
from loomworks.language.words import terms
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import DayBasis
from rooms.memory.search.encoding import sentence_texts
from rooms.memory.search.highlights import Span

# Of a longer note, the models read the stretch that has most of the question's words.
LONGEST_READ = 1_800
HEADINGS_READ = 3


@dataclass(frozen=True, eq=False)
class Passage:
    """`prompt` is the question that the note replies to, as one turn of a transcript does to the last."""

    version: AssertionVersion
    entries: Sequence[Entry] = ()
    prompt: str = ""

    @cached_property
    def said_on(self) -> str:
        return self.version.said_on or ""

    @property
    def file(self) -> UUID | None:
        return self.version.assertion.source_id

    @property
    def is_typed(self) -> bool:
        """Its day is only when somebody added it, which says little of when the thing happened."""
        reading = getattr(self.version, "reading", None)
        return reading.day_basis == DayBasis.TYPED if reading else bool(self.said_on)

    @property
    def is_boilerplate(self) -> bool:
        reading = getattr(self.version, "reading", None)
        return reading is not None and bool(reading.boilerplate)

    @cached_property
    def spans(self) -> list[Span]:
        return sentence_spans(self.version.content)

    @cached_property
    def sentences(self) -> list[str]:
        """Without their links."""
        return sentence_texts(self.version.content)

    @cached_property
    def lead_in(self) -> str:
        heading = " / ".join(self.version.heading[-HEADINGS_READ:])
        return (f"{heading}: " if heading else "") + (f"{self.prompt} " if self.prompt else "")

    @cached_property
    def setting(self) -> str:
        """All that says what the note is about, besides its words."""
        source = self.version.assertion.source
        subjects = (entry.subject for entry in self.entries)
        return " ; ".join([*self.version.heading, self.prompt, source.name if source else "", *subjects])

    @cached_property
    def whole(self) -> str:
        return f"{self.setting} ; {' '.join(self.sentences)}"

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.whole))

    @property
    def first_own_sentence(self) -> int:
        """The items of a list share its lead-in, so each is told by its own words."""
        lead_in = self.version.layout.get("lead_in", 0)
        return next((at for at, (_, end) in enumerate(self.spans) if end > lead_in), 0)

    def worth_of_sentences(self, rarity: Mapping[str, float]) -> list[float]:
        """The share of the question's worth that each holds."""
        total = sum(rarity.values()) or 1
        return [sum(rarity.get(term, 0) for term in set(terms(each))) / total for each in self.sentences]

    def stretch(self, rarity: Mapping[str, float]) -> range:
        """The sentences that the models read."""
        lengths = list(map(len, self.sentences))
        if sum(lengths) <= LONGEST_READ:
            return range(len(lengths))
        worth = self.worth_of_sentences(rarity)
        first = last = worth.index(max(worth))
        while first and sum(lengths[first - 1 : last + 1]) < LONGEST_READ // 2:
            first -= 1
        while last + 1 < len(lengths) and sum(lengths[first : last + 2]) < LONGEST_READ:
            last += 1
        return range(first, last + 1)

    def reading(self, stretch: range) -> str:
        return self.lead_in + " ".join(self.sentences[at] for at in stretch)[: 2 * LONGEST_READ]

    def sentence_at(self, offset: int, stretch: range) -> int | None:
        """Which sentence holds this offset into `reading`. None if the lead-in does."""
        reached = len(self.lead_in)
        for at in stretch if offset >= reached else ():
            reached += len(self.sentences[at]) + 1
            if offset < reached:
                return at
        return None

    def sentences_of(self, entry: Entry) -> list[int]:
        return [at for at, (start, end) in enumerate(self.spans) if start < entry.end and entry.start < end]

    def asks(self, at: int) -> bool:
        return self.sentences[at].endswith(("?", "？"))
