"""What needs a person, and what changed since a mark. Home, its API route and the digest all show this."""

from dataclasses import dataclass
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from delegation.home.models import Mark
from delegation.home.news import News, news_for
from delegation.inbox.items import WORDING, Item
from delegation.inbox.selectors import Inbox
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import Right, projects_of
from loomworks.text import counted
from rooms.memory.models import Tally
from rooms.memory.readings.models import Entry
from rooms.memory.registers.names import OwnerName, names_in_doubt
from rooms.memory.registers.selectors import count_up_to, load, my_actions

SHOWN_OF_A_KIND = 3
SUMMED = "note"  # Held notes may be very many, and are quicker to answer in the inbox than one by one.


@dataclass(frozen=True)
class Line:
    """One thing that waits, or the rest of its kind."""

    kind: str
    title: str
    url: str
    count: int = 1
    label: str = ""
    project: Engagement | None = None

    @property
    def icon(self) -> str:
        return WORDING[self.kind].icon


@dataclass(frozen=True)
class Actions:
    first: list[Entry]  # The soonest due.
    current: int
    overdue: int
    due_soon: int
    earlier: str  # How many from old minutes were never closed, as in "99+". Empty if none.

    @property
    def due(self) -> list[Entry]:
        return self.first[: self.overdue + self.due_soon]

    @property
    def more_due(self) -> int:
        return self.overdue + self.due_soon - len(self.due)


@dataclass(frozen=True)
class Overview:
    inbox_count: int
    waiting: list[Line]  # Without the documents that are in the news.
    actions: Actions
    names_in_doubt: list[OwnerName]
    news: News


def overview_for(person: Person, *, since: Mark, most: int = 6, days_ahead: int = 7, personal: bool = True) -> Overview:
    """Days are those of the active time zone. Without `personal`, it has nothing from the person's own space."""
    news, inbox = news_for(person, since, most=most), Inbox(person=person, personal=personal)
    return Overview(
        inbox_count=len(inbox),
        waiting=_waiting(inbox, news),
        actions=_actions(person, most=most, days_ahead=days_ahead, personal=personal),
        names_in_doubt=names_in_doubt(person, projects_of(person, right=Right.ADD))[:SHOWN_OF_A_KIND],
        news=news,
    )


def first_empty_project(person: Person) -> Engagement | None:
    """Their latest project, so long as none of them has had a note."""
    projects = projects_of(person, right=Right.ADD)
    if Tally.objects.filter(engagement__in=projects, last_number__gt=0).exists():
        return None
    return projects.order_by("-last_event_at").first()


def _waiting(inbox: Inbox, news: News) -> list[Line]:
    lines, told = [], {render.id for render in news.documents}
    for kind, count in inbox.counts.items():
        items = [] if kind == SUMMED else inbox.first_of(kind, SHOWN_OF_A_KIND)
        lines += [_line(item) for item in items if item.id not in told]
        if rest := count - len(items):
            title = f"{rest:,} more: {WORDING[kind].many.lower()}" if items else counted(rest, "held note")
            lines.append(Line(kind, title, _in_inbox(kind), rest))
    return lines


def _line(item: Item) -> Line:
    is_outdated = item.kind == "artifact" and item.row.out_of_date
    # The note's own page has no button that keeps it.
    url = f"{_in_inbox(item.kind)}&project={item.engagement.id}" if item.kind == "review" else item.url
    label = "Document out of date" if is_outdated else item.wording.one
    label += " · Internal" if item.kind == "review" and item.row.assertion.is_internal else ""
    return Line(item.kind, item.title, url, label=label, project=item.engagement)


def _in_inbox(kind: str) -> str:
    return f"{reverse('inbox:list')}?kind={kind}"


def _actions(person: Person, *, most: int, days_ahead: int, personal: bool) -> Actions:
    today = timezone.localdate()
    current = list(my_actions(person, personal=personal).values_list("id", "due_on"))
    days = [due_on for _, due_on in current if due_on]
    earlier = count_up_to(my_actions(person, earlier=True, personal=personal))
    return Actions(
        first=load([entry_id for entry_id, _ in current[:most]]),
        current=len(current),
        overdue=sum(day < today for day in days),
        due_soon=sum(today <= day <= today + timedelta(days=days_ahead) for day in days),
        earlier="" if earlier == "0" else earlier,
    )
