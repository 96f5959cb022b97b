"""A source's cards by heading, each run beside the part of the original that it came from."""

from dataclasses import dataclass, field
from itertools import groupby

from loomworks.errors import NotFound
from rooms.memory.models import Source
from rooms.memory.room.cards import Card
from rooms.memory.room.passages import Passage, passages_around
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.originals.excerpts import Run, excerpt
from rooms.memory.uploads.selectors import filed_uploads

MOST_PASSAGES_READ_AT_ONCE = 1_000  # A longer original takes a while to read, so the page asks for it afterwards.


@dataclass
class Section:
    heading: list[str]
    cards: list[Card]
    upload: Upload | None = None
    places: list[int] = field(default_factory=list)  # In that upload.
    original: list[Run] | None = None  # None until it is asked for.
    passages: list[Passage] = field(default_factory=list)  # Where there is no original to show.


def sections_of(cards: list[Card]) -> list[Section]:
    return [Section(heading, list(run)) for heading, run in groupby(cards, lambda card: card.version.heading)]


def sections_to_review(source: Source, cards: list[Card]) -> list[Section]:
    sections = sections_of(cards)
    read = filed_uploads().filter(source=source, read_at__isnull=False).exclude(counts={})
    if (upload := read.order_by("number").last()) and upload.original:
        _add_original(sections, upload)
    if bare := [section for section in sections if section.upload is None]:
        passages = passages_around(source, [card.version for section in bare for card in section.cards])
        for section in bare:
            first, last = (section.cards[end].version.assertion.place for end in (0, -1))
            near = (each for each in passages if first - 1 <= each.place <= last + 1)
            section.passages = [each for each in near if each.heading == section.heading]
    return sections


def _add_original(sections: list[Section], upload: Upload) -> None:
    notes = [card.version.assertion_id for section in sections for card in section.cards]
    places = dict(upload.passages.filter(version__assertion__in=notes).values_list("version__assertion", "place"))
    at_once = upload.format == "pdf" or sum(upload.counts.values()) <= MOST_PASSAGES_READ_AT_ONCE
    for section in sections:
        section.places = [place for card in section.cards if (place := places.get(card.version.assertion_id))]
        if section.places:
            try:
                section.original = excerpt(upload, section.places) if at_once else None
            except NotFound:
                return
            section.upload = upload
