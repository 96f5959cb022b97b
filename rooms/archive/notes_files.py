"""A project's notes as Markdown and as CSV, for use outside Loomworks."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import IO

from django.utils import timezone

from loomworks import spreadsheets
from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import standing_versions, versions_in

MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>&|~#]|^[-+=]|(?<=\d)[.)](?=\s|$)", re.MULTILINE)
CSV_COLUMNS: dict[str, Callable[[AssertionVersion], object]] = {
    "number": lambda note: note.display_number,
    "version": lambda note: note.number,
    "state": lambda note: State(note.state).label,
    "text": lambda note: note.content,
    "force": lambda note: note.normative_force,
    "source": lambda note: note.assertion.source or "",
    "heading": lambda note: " > ".join(note.assertion.heading),
    "place": lambda note: note.assertion.locator,
    "internal": lambda note: "yes" if note.assertion.is_internal else "no",
    "added by": lambda note: note.author_name,
    "added at": lambda note: _local(note.created_at),
    "saved by": lambda note: note.status.committed_by or "",
    "saved at": lambda note: _local(note.status.committed_at),
    "said on": lambda note: note.said_on,
}


def write_csv(engagement: Engagement, to: IO[bytes]) -> None:
    """Every version of every note."""
    notes = versions_in(engagement, *State).order_by("status__display_number", "number")
    spreadsheets.write_table(notes.iterator(chunk_size=2000), CSV_COLUMNS, to)


def write_markdown(engagement: Engagement, to: IO[bytes]) -> None:
    """The saved notes, by source."""
    for paragraph in _paragraphs(engagement):
        to.write(f"{paragraph}\n\n".encode())


WRITERS = {"csv": (write_csv, spreadsheets.CONTENT_TYPE), "md": (write_markdown, "text/markdown; charset=utf-8")}


def _paragraphs(engagement: Engagement) -> Iterator[str]:
    yield f"# {_escaped(engagement.name)}"
    order = ("assertion__source__name", "assertion__place", "status__display_number")
    source, heading = "", ""
    for note in standing_versions(engagement).order_by(*order).iterator(chunk_size=2000):
        if source != (source := str(note.assertion.source or "Added one by one")):
            heading = ""
            yield f"## {_escaped(source)}"
        if heading != (heading := " › ".join(note.assertion.heading)) and heading:
            yield f"### {_escaped(' '.join(heading.split()))}"
        credit = f"{note.author_name}; saved by {note.status.committed_by}, {_local(note.status.committed_at)[:10]}"
        credit = f"Said {note.said_on}. {credit}" if note.said_on else credit
        credit = f"Internal. {credit}" if note.assertion.is_internal else credit
        yield f"**\\#{note.display_number}** {_escaped(note.content)}\\\n*{_escaped(' '.join(credit.split()))}*"


def _escaped(text: str) -> str:
    lines = "\n".join(filter(None, map(str.strip, text.splitlines())))
    return MARKDOWN_SYNTAX.sub(r"\\\g<0>", lines).replace("\n", "\\\n")


def _local(moment: datetime | None) -> str:
    return timezone.localtime(moment).isoformat(timespec="seconds") if moment else ""
