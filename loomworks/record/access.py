"""Who may do what in a project. Every door and every write comes through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind, ActorRef, require_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.errors import Conflict, Forbidden, NotFound
from loomworks.record.log import lock_engagement
from loomworks.record.models import AgentSession
from loomworks.record.visibility import viewing_as


class Right(StrEnum):
    READ = "read"
    ADD = "add"  # hold notes, upload, comment
    WORK = "work"  # derive, draft, render
    DECIDE = "decide"
    MANAGE = "manage"  # members, brief, credentials, erasure


PROPOSING = frozenset({Right.READ, Right.ADD})
WORKING = PROPOSING | {Right.WORK}
DESIGNATION_RIGHTS: dict[str, frozenset[Right]] = {
    Designation.OPERATOR: frozenset(Right),
    Designation.CONTRIBUTOR: WORKING | {Right.DECIDE},
    Designation.DOMAIN_EXPERT: PROPOSING,
}
RIGHTS_WHEN_ARCHIVED = frozenset({Right.READ, Right.MANAGE})


@dataclass(frozen=True)
class Access:
    engagement: Engagement
    actor: ActorRef
    designation: str
    rights: frozenset[Right]

    @property
    def can_add(self) -> bool:
        return Right.ADD in self.rights

    @property
    def can_work(self) -> bool:
        return Right.WORK in self.rights

    @property
    def can_decide(self) -> bool:
        return Right.DECIDE in self.rights

    @property
    def can_manage(self) -> bool:
        return Right.MANAGE in self.rights


def access_engagement(*, actor: ActorRef, engagement_id: UUID, right: Right = Right.READ) -> Access:
    """Fetch and authorise: 404 for a project that is missing or not yours, 403 for a right that you lack."""
    engagement, designation, rights = _standing(actor, engagement_id)
    if right not in rights:
        raise Forbidden(_why_not(actor, designation, right))
    if engagement.is_personal:
        if right == Right.WORK:
            raise Forbidden("Your space has only a Memory room. Open a project to make documents.")
        rights -= {Right.WORK}
    if engagement.state == Engagement.State.ARCHIVED:
        if right not in RIGHTS_WHEN_ARCHIVED:
            raise Conflict("This project is archived. An Operator can restore it.", code="archived")
        rights &= RIGHTS_WHEN_ARCHIVED
    return Access(engagement, actor, designation, rights)


@contextmanager
def writing(*, engagement: Engagement, actor: ActorRef, right: Right) -> Iterator[Access]:
    """A transaction that holds the project's lock, with the actor's right re-read under it."""
    with transaction.atomic(), viewing_as(actor):
        lock_engagement(engagement)
        yield access_engagement(actor=actor, engagement_id=engagement.id, right=right)


@contextmanager
def deciding(*, engagement: Engagement, actor: ActorRef, right: Right = Right.DECIDE) -> Iterator[Access]:
    """`writing`, for what only a person may do."""
    with writing(engagement=engagement, actor=actor, right=right) as access:
        require_person(actor)
        yield access


def live_memberships(person: Person) -> QuerySet[Membership]:
    openable = Membership.objects.filter(engagement__erased_at=None, engagement__arrival=None)
    return openable.filter(person=person, ended_at=None, person__is_active=True)


def engagements_of(person: Person, *, right: Right = Right.READ) -> QuerySet[Engagement]:
    """The person's projects and their own space, where they have this right."""
    designations = [designation for designation, rights in DESIGNATION_RIGHTS.items() if right in rights]
    mine = live_memberships(person).filter(designation__in=designations)
    found = Engagement.objects.filter(id__in=mine.values("engagement_id"))
    return found if right in RIGHTS_WHEN_ARCHIVED else found.exclude(state=Engagement.State.ARCHIVED)


def projects_of(person: Person, *, right: Right = Right.READ) -> QuerySet[Engagement]:
    return engagements_of(person, right=right).filter(owner=None)


def _standing(actor: ActorRef, engagement_id: UUID) -> tuple[Engagement, str, frozenset[Right]]:
    missing = NotFound("There is no such project, or you are not a member of it.")
    is_agent = actor.kind == ActorKind.AGENT
    if actor.session_id is not None and actor.session_id != UNSESSIONED_ACTION_ID:
        sessions = AgentSession.objects.filter(engagement_id=engagement_id, engagement__erased_at=None, ended_at=None)
        session = sessions.filter(id=actor.session_id, agent_id=actor.id).select_related("engagement").first()
        if session is None or (session.expires_at and session.expires_at <= timezone.now()):
            raise missing
        if session.basis == AgentSession.Basis.JOB:
            # The act that queued the job authorised it, and stands even if its author has since left.
            return session.engagement, "", WORKING
    if actor.person is None:
        raise missing
    membership = live_memberships(actor.person).filter(engagement_id=engagement_id).select_related("engagement").first()
    if membership is None or (is_agent and membership.engagement.is_personal):
        raise missing
    return membership.engagement, membership.designation, DESIGNATION_RIGHTS[membership.designation] & _ceiling(actor)


def _ceiling(actor: ActorRef) -> frozenset[Right]:
    """The most that this kind of actor may do, whatever its person's designation."""
    if actor.kind == ActorKind.PERSON:
        return frozenset(Right) if actor.may_decide else WORKING
    return WORKING if actor.kind == ActorKind.COMPANION and actor.authority else PROPOSING


def _why_not(actor: ActorRef, designation: str, right: Right) -> str:
    if actor.kind == ActorKind.AGENT:
        return "An agent may read and add held notes. Only a person can do this."
    if right not in DESIGNATION_RIGHTS[designation]:
        who = "an Operator" if right == Right.MANAGE else "an Operator or a Contributor"
        return f"Only {who} can do this, and you are a {Designation(designation).label} here."
    if actor.kind == ActorKind.COMPANION:
        return "The Companion has no permission to do this."
    return "This token cannot decide. Make one that can, or use the page."
