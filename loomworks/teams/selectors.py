from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.accounts.tokens import token_digest
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.errors import NotFound
from loomworks.mail.models import Letter
from loomworks.record.models import Event
from loomworks.teams import events
from loomworks.teams.models import Invitation


def operator_ever_since(*, person: str, time: str) -> Exists:
    """For a project's row: whether the person in one of its columns has been an Operator from the time in another.

    What somebody hands out rests on their authority. Once that has ended, giving it back revives nothing.
    """
    redesignated = Event.objects.filter(
        engagement=OuterRef("engagement"),
        kind=events.MEMBER_REDESIGNATED.name,
        subject_id=OuterRef("id"),
        at__gt=OuterRef(OuterRef(time)),
    )
    return Exists(
        Membership.objects.filter(
            ~Exists(redesignated),
            engagement=OuterRef("engagement"),
            person=OuterRef(person),
            person__is_active=True,
            designation=Designation.OPERATOR,
            started_at__lte=OuterRef(time),
            ended_at=None,
        )
    )


def projects_managed_only_by(person: Person) -> QuerySet[Engagement]:
    """An archived project that has nobody else in it needs no Operator."""
    live = Membership.objects.filter(ended_at=None, person__is_active=True)
    others = live.filter(engagement=OuterRef("id")).exclude(person=person)
    theirs = live.filter(person=person, designation=Designation.OPERATOR).values("engagement")
    return Engagement.objects.filter(
        ~Exists(others.filter(designation=Designation.OPERATOR)),
        Exists(others) | ~Q(state=Engagement.State.ARCHIVED),
        id__in=theirs,
        owner=None,
        erased_at=None,
    ).order_by("number")


def open_invitations() -> QuerySet[Invitation]:
    unused = Invitation.objects.filter(accepted_by=None, revoked=False, expires_at__gt=timezone.now())
    in_force = unused.filter(operator_ever_since(person="invited_by", time="created_at"), engagement__erased_at=None)
    return in_force.select_related("engagement", "invited_by").order_by("-created_at")


def invitations_to(engagement: Engagement) -> QuerySet[Invitation]:
    """The open ones, each with its letter's `email_state` and `email_error`, which are None if it has no letter."""
    letter = Letter.objects.filter(subject_id=OuterRef("id"))
    fared = {"email_state": Subquery(letter.values("state")[:1]), "email_error": Subquery(letter.values("error")[:1])}
    return open_invitations().filter(engagement=engagement).annotate(**fared)


def get_open_invitation(*, token: str) -> Invitation:
    invitation = open_invitations().filter(digest=token_digest(token)).first()
    if invitation is None or invitation.engagement.state == Engagement.State.ARCHIVED:
        raise NotFound("This invitation has been used, has expired or was cancelled. Ask its sender for a new one.")
    return invitation
