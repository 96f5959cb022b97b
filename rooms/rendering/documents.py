"""Turns a shape, its notes and the letterhead into the `Document` that materializers set."""

import re
from datetime import tzinfo
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import timezone

from loomworks.language.dates import long_date, named_dates
from rooms.manifestation.organising.words import capitalised
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.vocabulary import Outcome
from rooms.memory.selectors import all_versions
from rooms.rendering.materializers.document import Block, CitedNote, Document, Lineage, Links, Milestone, Row
from rooms.rendering.selectors import letterhead_of
from rooms.shaping.composing.builtin import TIMELINE
from rooms.shaping.composing.entry_forms import DAY, NOTHING, SUBJECT
from rooms.shaping.composing.timeline import EVENT, STAGE
from rooms.shaping.composing.veil import Veil
from rooms.shaping.models import Shape
from rooms.shaping.selectors import live_citations
from rooms.shaping.selectors.content import Part, read_parts
from rooms.shaping.selectors.internal import internal_notes_in, public_parts, veil_of

NO_SOURCE = "Recorded directly"
HIDDEN_SOURCE = "A project file"
DECIDED = re.compile(r"\b(?:decided|agreed|resolved|opted)(?: upon)?(?: that| to| on)?:? (?=\w)", re.I)


def document_of(shape: Shape, *, public: bool = False) -> Document:
    """Dates are in the time zone of the person who confirmed it.

    A `public` one has no internal note, nor a name that gives one away. One for an outside reader is always public.
    """
    engagement, confirmer = shape.engagement, shape.confirmed_by
    zone = ZoneInfo(confirmer.time_zone) if confirmer else timezone.get_current_timezone()
    moment = (shape.confirmed_at or timezone.now()).astimezone(zone)
    letterhead = letterhead_of(engagement)
    logo = b""
    if letterhead.logo:
        with letterhead.logo.open("rb") as file:
            logo = file.read()
    cited = all_versions().filter(id__in=live_citations().filter(shape=shape).values("version_id"))
    public = public or shape.for_outside_reader
    veil = veil_of(shape) if public else Veil()
    hidden, internal = {note.id for note in veil.notes}, len(internal_notes_in(shape))
    sources, links = [], {}
    for version in cited.order_by("status__display_number").iterator(chunk_size=2000):
        if version.assertion_id not in hidden:
            sources.append(_cited(version, zone, veil))
            links[version.display_number] = _links(version)
    blocks = tuple(_block(part, links) for part in public_parts(read_parts(shape), veil))
    about = (name for name in (shape.shape_type.name, engagement.name) if name.casefold() not in shape.title.casefold())
    return Document(
        title=shape.title,
        subtitle=" · ".join(about),
        date=long_date(moment),
        lineage=Lineage(
            project=f"{engagement.name} ({engagement.address})",
            snapshot=shape.manifestation.address,
            draft=f"{shape.address}, version {shape.version}",
            confirmed_by=confirmer.name if confirmer else "",
            confirmed_at=moment,
        ),
        blocks=blocks,
        cited=tuple(sources),
        team=letterhead.team_name,
        logo=logo,
        paper=settings.PAPER,
        internal_notes=0 if public else internal,
        internal_left_out=internal if public else 0,
        milestones=_milestones(blocks, shape.about) if shape.shape_type.built_in_key == TIMELINE else (),
    )


def _milestones(blocks: tuple[Block, ...], about: str) -> tuple[Milestone, ...]:
    """From the rows as they were confirmed, so that the drawing shows nothing that was removed or is hidden."""
    found = []
    for cells in (dict(zip(block.columns, row.cells, strict=True)) for block in blocks for row in block.rows):
        named = next(iter(named_dates(shown := cells.get(DAY.name, ""))), None)
        if named and named.year:
            stage, subject = cells.get(STAGE.name, ""), cells.get(SUBJECT.name, "").replace(NOTHING, "")
            is_decision, event = stage in Outcome.labels, cells.get(EVENT, "")
            label = _what_was_decided(stage, subject, event, about) if is_decision else event
            found.append(Milestone(named.days(default_year=named.year)[0], shown, label, is_decision))
    return tuple(sorted(found, key=lambda milestone: milestone.day))


def _what_was_decided(stage: str, subject: str, event: str, about: str) -> str:
    """A flag has room for a few words. "Accepted" alone will do on a timeline of one subject, and "Agreed" never."""
    if subject or (about and stage != Outcome.AGREED.label):
        return ": ".join(filter(None, (stage, subject)))
    return capitalised(event[match.end() :] if (match := DECIDED.search(event)) else event)


def _links(version: AssertionVersion) -> Links:
    text, spans = version.content, () if version.text.is_erased else version.layout.get("links", ())
    return tuple((text[start:end], text[first:last]) for start, end, first, last in spans if text[start:end])


def _block(part: Part, links: dict[int, Links]) -> Block:
    def links_of(each: Part) -> Links:
        return tuple(dict.fromkeys(link for number in _numbers(each) for link in links.get(number, ())))

    return Block(
        kind=part.kind,  # type: ignore[arg-type]
        text=part.text,
        notes=_numbers(part),
        level=part.level,
        depth=part.level,
        ordered=part.ordered,
        columns=part.columns,
        rows=tuple(Row(row.cells, _numbers(row), row.author, links_of(row)) for row in part.rows),
        author=part.author,
        links=links_of(part),
    )


def _numbers(part: Part) -> tuple[int, ...]:
    return tuple(note.display_number for note in part.notes)


def _cited(version: AssertionVersion, zone: tzinfo, veil: Veil) -> CitedNote:
    note, status = version.assertion, version.status
    # A page is a place that a reader can find. Otherwise the section says more than a row or a line would.
    heading = veil.shown_heading(note.source_id, note.heading)
    place = note.locator if note.locator.startswith("page") or not heading else heading[-1]
    source = HIDDEN_SOURCE if veil.hides_source(note.source_id) else note.source.name if note.source else NO_SOURCE
    return CitedNote(
        number=version.display_number,
        source=source,
        place="" if veil.gives_away(place) else place,
        added_by=version.added_by,
        mailed_by=version.mailed_by,
        confirmed_by=status.committed_by.name if status.committed_by else "",
        confirmed_on=long_date(status.committed_at.astimezone(zone)) if status.committed_at else "",
        text=version.content,
    )
