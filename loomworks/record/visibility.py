"""Rows that are one person's own, and who is looking at them.

A table that has such rows reads through `Visible`, so every query leaves them out unless their owner is the viewer.
Until a door names the viewer nobody is, as in a job or a command: code that forgets sees too little, never too much.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeVar
from uuid import UUID

from django.db import models
from django.db.models import Q, QuerySet

from loomworks.accounts.actors import ActorKind, ActorRef

Viewer = UUID | Literal["unrestricted"] | None
Row = TypeVar("Row", bound=models.Model)
_viewer: ContextVar[Viewer] = ContextVar("viewer", default=None)


def viewing_as(actor: ActorRef | None) -> AbstractContextManager[None]:
    """A person sees their own rows, and so does the Companion that speaks with them. Their agents do not."""
    if _viewer.get() == "unrestricted":
        return unrestricted()
    in_person = actor is not None and actor.kind in (ActorKind.PERSON, ActorKind.COMPANION)
    return _viewing(actor.responsible.id if actor and in_person else None)


@contextmanager
def unrestricted() -> Iterator[None]:
    """For work on the whole record that shows none of it, such as verifying and erasing. Also a decorator."""
    with _viewing("unrestricted"):
        yield


def viewer_id() -> UUID | None:
    viewer = _viewer.get()
    return viewer if isinstance(viewer, UUID) else None


def visible(*owners: str) -> Q:
    """The rows in which each of these lookups leads to nobody, or to the viewer."""
    viewer, allowed = _viewer.get(), Q()
    for owner in () if viewer == "unrestricted" else owners:
        allowed &= Q(**{owner: None}) | Q(**{owner: viewer})
    return allowed


class Visible(models.Manager[Row]):
    """The default manager of a model that lists, in `owner_lookups`, the ways from a row to whoever owns it."""

    model: Any

    def get_queryset(self) -> QuerySet[Row]:
        return super().get_queryset().filter(visible(*self.model.owner_lookups))


@contextmanager
def _viewing(viewer: Viewer) -> Iterator[None]:
    token = _viewer.set(viewer)
    try:
        yield
    finally:
        _viewer.reset(token)
