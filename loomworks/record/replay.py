"""What an app's verifier needs: replay the events, then compare the tables with the result."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from loomworks.engagements.models import Engagement
from loomworks.record.log import as_json
from loomworks.record.models import Event
from loomworks.record.vocabulary import EventKind


@dataclass(frozen=True)
class Problem:
    position: int | None  # The event concerned; None for a row that no event accounts for.
    detail: str

    def __str__(self) -> str:
        return f"event {self.position}: {self.detail}" if self.position else self.detail


def events_of(engagement: Engagement, *kinds: EventKind) -> Iterator[Event]:
    found = Event.objects.filter(engagement=engagement, kind__in=[kind.name for kind in kinds])
    return found.order_by("position").iterator(chunk_size=2000)


class Replay:
    """What the events say that each row of one table should hold."""

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.rows: dict[str, dict[str, tuple[Any, int]]] = {}

    def set(self, event: Event, row_id: UUID | str | None = None, /, **columns: Any) -> None:
        """The row is the event's subject unless `row_id` names another."""
        row = self.rows.setdefault(str(row_id or event.subject_id), {})
        row.update({column: (_plain(value), event.position) for column, value in columns.items()})

    def compare(self, rows: Iterable[Mapping[str, Any]]) -> Iterator[Problem]:
        """`rows` are the table's `.values()`, with `id` and every column that was set."""
        unseen = dict(self.rows)
        for row in rows:
            expected = unseen.pop(str(row["id"]), None)
            if expected is None:
                yield Problem(None, f"no event accounts for {self.noun} {row['id']}")
                continue
            for column, (value, position) in expected.items():
                if _plain(row[column]) != value:
                    yield Problem(position, f"the {column} of {self.noun} {row['id']} differs from the record")
        for row_id, expected in unseen.items():
            first = min((position for _, position in expected.values()), default=None)
            yield Problem(first, f"{self.noun} {row_id} is missing")


def _plain(value: Any) -> Any:
    return as_json(value) if isinstance(value, UUID | date) else value
