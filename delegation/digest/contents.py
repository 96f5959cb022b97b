"""The digest's words, as text and as HTML."""

from dataclasses import dataclass

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.text import Truncator

from delegation.digest.models import Frequency, Subscription
from delegation.digest.selectors import told_up_to, unsubscribe_token
from delegation.home.models import Mark
from delegation.home.news import News
from delegation.home.selectors import Actions, Overview, overview_for
from loomworks.record.visibility import viewing_as
from loomworks.text import counted
from rooms.memory.readings.models import Entry
from rooms.rendering.selectors import artifact_url

MOST_LISTED = 12
LONGEST_TEXT = 280


@dataclass(frozen=True)
class Point:
    text: str
    path: str
    about: str = ""
    warning: str = ""

    @property
    def line(self) -> str:
        return one_line(self.text)


@dataclass(frozen=True)
class Digest:
    subject: str
    text: str
    html: str
    unsubscribe_url: str
    until: Mark
    is_empty: bool


def write_digest(subscription: Subscription) -> Digest:
    """With no viewer, so that it has none of the person's private notes, even when they preview it."""
    person, site = subscription.person, settings.PUBLIC_URL or subscription.site
    with timezone.override(person.time_zone), viewing_as(None):
        since = told_up_to(subscription)
        found = overview_for(person, since=since, most=MOST_LISTED, days_ahead=subscription.days, personal=False)
        sections = {
            "Your actions": _actions(found.actions),
            "Waiting for you": [
                Point(line.title, line.url, f"{line.label} · {line.project.name}" if line.project else "")
                for line in found.waiting
            ],
            "New decisions": _decisions(found.news),
            "Gone out of date": _documents(found.news),
        }
        unsubscribe_url = site + reverse("digest:unsubscribe", args=[unsubscribe_token(person)])
        context = {
            "person": person,
            "summary": _summary(found),
            "today": timezone.localdate(),
            "sections": [(heading, points) for heading, points in sections.items() if points],
            "how_often": "" if subscription.frequency == Frequency.NEVER else subscription.frequency,
            "site": site,
            "unsubscribe_url": unsubscribe_url,
        }
        text, html = (render_to_string(f"digest/letter.{form}", context) for form in ("txt", "html"))
    subject = f"Loomworks: {context['summary']}"
    return Digest(subject, text, html, unsubscribe_url, found.news.until, is_empty=not any(sections.values()))


def one_line(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(LONGEST_TEXT)


def note_path(entry: Entry) -> str:
    return reverse("memory:note", args=[entry.engagement_id, entry.version.assertion_id])


def _summary(found: Overview) -> str:
    actions, news = found.actions, found.news
    parts = (
        (actions.overdue, f"{counted(actions.overdue, 'action')} overdue"),
        (actions.due_soon, f"{counted(actions.due_soon, 'action')} due"),
        (waiting := sum(line.count for line in found.waiting), f"{waiting:,} waiting for you"),
        (news.decision_count, counted(news.decision_count, "new decision")),
        (len(news.documents), f"{counted(len(news.documents), 'document')} out of date"),
    )
    otherwise = "earlier minutes were added" if _decisions(news) else "nothing needs you"
    return ", ".join(words for count, words in parts if count) or otherwise


def _actions(actions: Actions) -> list[Point]:
    points = []
    for entry in actions.due:
        day = dateformat.format(entry.due_on, "D j M Y") if entry.due_on else ""
        if entry.is_overdue:
            points.append(Point(entry.text, note_path(entry), _about(entry), warning=f"Was due {day}"))
        else:
            points.append(Point(entry.text, note_path(entry), f"Due {day} · {_about(entry)}"))
    return points + ([Point(f"{actions.more_due:,} more", reverse("registers:mine"))] if actions.more_due else [])


def _decisions(news: News) -> list[Point]:
    points = [
        Point(entry.text, note_path(entry), " · ".join(filter(None, (entry.subject, str(entry.day), _about(entry)))))
        for entry in news.decisions
    ]
    for each in news.projects:
        if each.earlier_decisions or (news.more_decisions and each.new_decisions):
            register = reverse("registers:decision", args=[each.project.id])
            points.append(
                Point(
                    each.project.name, register, f"Others saved {each.notes_in_words}, with {each.decisions_in_words}"
                )
            )
    return points


def _documents(news: News) -> list[Point]:
    return [
        Point(each.title, artifact_url(each), f"{each.changed_notes:,} of its notes changed · {each.engagement.name}")
        for each in news.documents
    ]


def _about(entry: Entry) -> str:
    return entry.engagement.name + (" · Internal" if entry.version.assertion.is_internal else "")
