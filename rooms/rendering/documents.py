"""Turns a shape, its notes and the letterhead into the `Document` that materializers set."""

from datetime import tzinfo
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import timezone

from rooms.manifestation.organising.dates import long_date
from rooms.memory.models import AssertionVersion, How
from rooms.memory.selectors import all_versions
from rooms.rendering.materializers.document import Block, CitedNote, Document, Lineage, Row
from rooms.rendering.selectors import letterhead_of
from rooms.shaping.models import Shape
from rooms.shaping.selectors import live_citations
from rooms.shaping.selectors.content import Part, read_parts

NO_SOURCE = "Recorded directly"


def document_of(shape: Shape) -> Document:
    """Dates are in the time zone of the person who confirmed it."""
    engagement, confirmer = shape.engagement, shape.confirmed_by
    zone = ZoneInfo(confirmer.time_zone) if confirmer else timezone.get_current_timezone()
    moment = (shape.confirmed_at or timezone.now()).astimezone(zone)
    letterhead = letterhead_of(engagement)
    logo = b""
    if letterhead.logo:
        with letterhead.logo.open("rb") as file:
            logo = file.read()
    cited = all_versions().filter(id__in=live_citations().filter(shape=shape).values("version_id"))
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
        blocks=tuple(map(_block, read_parts(shape))),
        cited=tuple(_cited(each, zone) for each in cited.order_by("status__display_number").iterator(chunk_size=2000)),
        team=letterhead.team_name,
        logo=logo,
        paper=settings.PAPER,
    )


def _block(part: Part) -> Block:
    return Block(
        kind=part.kind,  # type: ignore[arg-type]
        text=part.text,
        notes=_numbers(part),
        level=part.level,
        depth=part.level,
        ordered=part.ordered,
        columns=part.columns,
        rows=tuple(Row(row.cells, _numbers(row), row.author) for row in part.rows),
        author=part.author,
    )


def _numbers(part: Part) -> tuple[int, ...]:
    return tuple(note.display_number for note in part.notes)


def _cited(version: AssertionVersion, zone: tzinfo) -> CitedNote:
    note, status = version.assertion, version.status
    # A page is a place that a reader can find. Otherwise the section says more than a row or a line would.
    place = note.locator if note.locator.startswith("page") or not note.heading else note.heading[-1]
    return CitedNote(
        number=version.display_number,
        source=note.source.name if note.source else NO_SOURCE,
        place=place,
        added_by=version.author_person.name if version.how == How.UPLOADED else version.author_name,
        confirmed_by=status.committed_by.name if status.committed_by else "",
        confirmed_on=long_date(status.committed_at.astimezone(zone)) if status.committed_at else "",
        text=version.content,
    )
