"""A register, or a timeline, as CSV."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse

from loomworks import spreadsheets
from loomworks.engagements.models import Engagement
from loomworks.web.pages import file_response
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers.selectors import WITH_ITS_NOTE
from rooms.memory.timeline.selectors import Timeline

Columns = Mapping[str, Callable[[Any], object]]

_WORDS: Columns = {"said on": lambda row: row.day and row.day.iso, "text": lambda row: row.text}
_WHENCE: Columns = {
    "note": lambda row: row.version.display_number,
    "source": lambda row: row.version.assertion.source,
    "internal": lambda row: "yes" if row.version.assertion.is_internal else "no",
}
_DECIDED: Columns = {"outcome": lambda entry: entry.outcome, "reason": lambda entry: entry.reason}
_OWED: Columns = {"owner": lambda entry: entry.owner, "due on": lambda entry: entry.due_on}
_STANDING: Columns = {
    "state": lambda entry: entry.state,
    "ended by note": lambda entry: entry.ended_by and entry.ended_by.display_number,
    "reading": lambda entry: "corrected by a person" if entry.correction_id else "automatic",
}
TIMELINE_COLUMNS: Columns = {
    **_WORDS,
    "holds": lambda moment: ", ".join(dict.fromkeys(entry.kind for entry in moment.entries)),
    "outcome": lambda moment: moment.outcome,
    "routine": lambda moment: "yes" if moment.routine else "no",
    **_WHENCE,
}


def register_file(engagement: Engagement, kind: str, entries: QuerySet[Entry]) -> FileResponse:
    own = _DECIDED if kind == Kind.DECISION else _OWED
    columns = {**_WORDS, "subject": lambda entry: entry.subject, **own, **_STANDING, **_WHENCE}
    rows = entries.select_related(*WITH_ITS_NOTE)
    return _file(rows.iterator(chunk_size=2000), columns, f"{engagement.name} {kind}s")


def timeline_file(timeline: Timeline) -> FileResponse:
    return _file(timeline.moments, TIMELINE_COLUMNS, f"{timeline.subject[:80]} timeline")


def _file(rows: Iterable[Any], columns: Columns, name: str) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    spreadsheets.write_table(rows, columns, file)
    file.seek(0)
    return file_response(file, name=f"{name}.csv", content_type=spreadsheets.CONTENT_TYPE)
