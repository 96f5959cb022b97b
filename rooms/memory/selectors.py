"""Reads of Memory. The caller has already been given `Access` to the engagement.

None of these gives another person's private note, because the models' managers do not: see `record.visibility`.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.visibility import unrestricted, viewer_id
from rooms.memory.models import Assertion, AssertionVersion, Source, State, Tally, VersionStatus

NO_SUCH_NOTE = "There is no such note in this project."


def all_versions() -> QuerySet[AssertionVersion]:
    """With everything that a card or a citation shows, in one query."""
    related = ("text", "status__committed_by", "assertion__source", "author_person", "author_agent", "reading")
    return AssertionVersion.objects.select_related(*related)


def versions_in(engagement: Engagement, *states: str) -> QuerySet[AssertionVersion]:
    found = all_versions().filter(status__engagement=engagement, status__state__in=states)
    return found.order_by("status__display_number")


def held_versions(engagement: Engagement) -> QuerySet[AssertionVersion]:
    return versions_in(engagement, State.HELD)


def standing_versions(engagement: Engagement, *, as_of: int | None = None) -> QuerySet[AssertionVersion]:
    """The saved notes now, or at a position."""
    if as_of is None:
        return versions_in(engagement, State.COMMITTED)
    not_yet_ended = Q(status__ended_position=None) | Q(status__ended_position__gt=as_of)
    found = all_versions().filter(not_yet_ended, status__engagement=engagement, status__committed_position__lte=as_of)
    return found.order_by("status__display_number")


def due_for_review(engagements: QuerySet[Engagement] | Iterable[Engagement]) -> QuerySet[AssertionVersion]:
    """The saved notes whose review-by date has come, in the active time zone."""
    due = Assertion.objects.filter(engagement__in=engagements, review_by__lte=timezone.localdate())
    found = all_versions().filter(assertion__in=due, status__state=State.COMMITTED)
    return found.order_by("assertion__review_by", "status__display_number")


def get_source(*, engagement: Engagement, source_id: UUID) -> Source:
    found = Source.objects.filter(engagement=engagement, id=source_id).first()
    if found is None:
        raise NotFound("There is no such source in this project.")
    return found


def get_assertion(*, engagement: Engagement, assertion_id: UUID) -> Assertion:
    found = Assertion.objects.filter(engagement=engagement, id=assertion_id).select_related("source").first()
    if found is None:
        raise NotFound(NO_SUCH_NOTE)
    return found


def history(assertion: Assertion) -> list[AssertionVersion]:
    """Every version, oldest first."""
    found = all_versions().filter(assertion=assertion).select_related("status__ended_by", "status__rationale")
    return list(found.order_by("number"))


def version_in(versions: list[AssertionVersion], state: str) -> AssertionVersion | None:
    return next((version for version in versions if version.state == state), None)


def current_version(assertion: Assertion) -> AssertionVersion:
    """The standing version, or else the held one, or else the one that ended the note."""
    versions = history(assertion)
    shown = (version_in(versions, state) for state in (State.COMMITTED, State.HELD, State.RETRACTED))
    return next(filter(None, shown), versions[-1])


def tally_of(engagement: Engagement) -> Tally:
    """The team's totals. A page or a reply shows `visible_tally`."""
    return Tally.objects.filter(engagement=engagement).first() or Tally(engagement=engagement)


def own_statuses(state: str) -> QuerySet[VersionStatus]:
    """Of the viewer's private notes."""
    return VersionStatus.objects.filter(private_to__isnull=False, private_to=viewer_id(), state=state)


def visible_tally(engagement: Engagement) -> Tally:
    """The team's totals with the viewer's private notes added. Never to be saved."""

    def own(state: str) -> Coalesce:
        here = own_statuses(state).filter(engagement=OuterRef("engagement")).values("engagement")
        return Coalesce(Subquery(here.annotate(notes=Count("*")).values("notes")), 0)

    tallies = Tally.objects.annotate(own_held=own(State.HELD), own_dismissed=own(State.DISCARDED))
    tally = tallies.filter(engagement=engagement).first()
    if tally is None:
        return Tally(engagement=engagement)
    tally.held += tally.own_held
    tally.dismissed += tally.own_dismissed
    return tally


def has_internal_marks(engagement: Engagement) -> bool:
    notes, sources = (
        model.objects.filter(engagement=engagement, internal=True).values("id") for model in (Assertion, Source)
    )
    return notes.union(sources, all=True).exists()


def memory_position(engagement: Engagement) -> int:
    """Where the saved notes last changed. Staleness and stored answers compare with it."""
    return tally_of(engagement).position


@unrestricted()
def private_texts(engagement: Engagement) -> list[UUID]:
    private = VersionStatus.objects.filter(engagement=engagement, private_to__isnull=False)
    return list(private.values_list("version__text_id", flat=True))
