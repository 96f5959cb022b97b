"""Reads of considerations. The caller has already been given `Access` to the engagement."""

from uuid import UUID

from django.db.models import QuerySet

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from rooms.considerations.models import Comment, Consideration, WaitingBreach
from rooms.memory.models import State

TEXTS = ("question", "detail", "constraint", "summary", "rationale")


def all_considerations() -> QuerySet[Consideration]:
    """Newest first, with everything that a card shows."""
    people = ("author_person", "author_agent", "surfaced_to", "closed_by")
    found = Consideration.objects.select_related("engagement", "note__text", "note__status", *TEXTS, *people)
    return found.order_by("-created_at", "-number")


def considerations_in(engagement: Engagement) -> QuerySet[Consideration]:
    return all_considerations().filter(engagement=engagement).order_by("-number")


def open_considerations() -> QuerySet[Consideration]:
    """Across projects. Narrow it to those that the person may read."""
    return all_considerations().filter(state=Consideration.State.OPEN)


def considerations_of_shape(*, engagement: Engagement, shape_id: UUID) -> QuerySet[Consideration]:
    return considerations_in(engagement).filter(shape_id=shape_id)


def waiting_breaches(engagement: Engagement) -> QuerySet[WaitingBreach]:
    """Of notes that are still saved, oldest first."""
    found = WaitingBreach.objects.filter(engagement=engagement, note__status__state=State.COMMITTED)
    return found.select_related("note__text", "note__status").order_by("note__status__committed_position")


def get_consideration(*, engagement: Engagement, consideration_id: UUID) -> Consideration:
    found = considerations_in(engagement).filter(id=consideration_id).first()
    if found is None:
        raise NotFound("There is no such consideration in this project.")
    return found


def comments_on(consideration: Consideration) -> QuerySet[Comment]:
    found = Comment.objects.filter(consideration=consideration)
    return found.select_related("text", "author_person", "author_agent").order_by("position")


def people_in(engagement: Engagement) -> QuerySet[Person]:
    members = Person.objects.filter(memberships__engagement=engagement, memberships__ended_at=None, is_active=True)
    return members.order_by("username")
