"""An Operator's changes to a project and to who is in it."""

from uuid import UUID

from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.engagements.selectors import get_membership, members_of
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.record.replay import events_of
from loomworks.teams import events
from loomworks.text import clean_line


def rename_engagement(*, engagement: Engagement, actor: ActorRef, name: str) -> None:
    name = clean_line(name, name="The project's name")
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_personal(engagement)
        if name != access.engagement.name:
            texts = {"name": new_text(engagement, name)}
            append_event(engagement=engagement, actor=actor, kind=events.RENAMED, subject_id=engagement.id, texts=texts)
            Engagement.objects.filter(id=engagement.id).update(name=name)
    engagement.name = name


def archive_engagement(*, engagement: Engagement, actor: ActorRef) -> None:
    change_state(engagement=engagement, actor=actor, state=Engagement.State.ARCHIVED)


def restore_engagement(*, engagement: Engagement, actor: ActorRef) -> None:
    """Back to what it was before, so that archiving is no way round a candidate's review."""
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        states = [event.data["state"] for event in events_of(engagement, events.CREATED, events.STATE_CHANGED)]
        earlier = [state for state in states if state != Engagement.State.ARCHIVED]
        change_state(engagement=engagement, actor=actor, state=earlier[-1] if earlier else Engagement.State.ACTIVE)


def change_state(*, engagement: Engagement, actor: ActorRef, state: str) -> None:
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_personal(engagement)
        if state != access.engagement.state:
            kind, data = events.STATE_CHANGED, {"state": state}
            append_event(engagement=engagement, actor=actor, kind=kind, subject_id=engagement.id, data=data)
            Engagement.objects.filter(id=engagement.id).update(state=state)
    engagement.state = state


def redesignate_member(*, engagement: Engagement, actor: ActorRef, membership_id: UUID, designation: str) -> Membership:
    refuse_unknown_designation(designation)
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        membership = get_membership(engagement=engagement, membership_id=membership_id)
        if membership.ended_at:
            raise Conflict(f"{membership.person} is no longer a member. Invite them again.", code="membership_ended")
        if designation != membership.designation:
            _keep_an_operator(engagement, membership)
            kind, data = events.MEMBER_REDESIGNATED, {"designation": designation, "was": membership.designation}
            append_event(engagement=engagement, actor=actor, kind=kind, subject_id=membership.id, data=data)
            membership.designation = designation
            membership.save(update_fields=["designation"])
    return membership


def remove_member(*, engagement: Engagement, actor: ActorRef, membership_id: UUID) -> Membership:
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        return _end(engagement, actor, get_membership(engagement=engagement, membership_id=membership_id))


def leave_engagement(*, engagement: Engagement, actor: ActorRef) -> Membership:
    with deciding(engagement=engagement, actor=actor, right=Right.READ):
        return _end(engagement, actor, members_of(engagement=engagement).get(person=actor.responsible))


def refuse_personal(engagement: Engagement) -> None:
    if engagement.is_personal:
        raise Conflict("Your space is yours alone: it has no brief or members, and cannot be changed.", code="personal")


def refuse_archived(engagement: Engagement) -> None:
    if engagement.state == Engagement.State.ARCHIVED:
        raise Conflict("This project is archived. An Operator can restore it.", code="archived")


def refuse_unknown_designation(designation: str) -> None:
    if designation not in Designation.values:
        raise Invalid(f"The designation must be one of: {', '.join(Designation.values)}.")


def _end(engagement: Engagement, actor: ActorRef, membership: Membership) -> Membership:
    if not membership.ended_at:
        _keep_an_operator(engagement, membership)
        data = {"person": membership.person_id}
        append_event(engagement=engagement, actor=actor, kind=events.MEMBER_LEFT, subject_id=membership.id, data=data)
        membership.ended_at = timezone.now()
        membership.save(update_fields=["ended_at"])
    return membership


def _keep_an_operator(engagement: Engagement, changing: Membership) -> None:
    """Only somebody who can sign in counts: an imported placeholder could never manage the project."""
    refuse_personal(engagement)
    others = members_of(engagement=engagement).filter(designation=Designation.OPERATOR, person__is_active=True)
    if changing.designation == Designation.OPERATOR and not others.exclude(id=changing.id).exists():
        raise Conflict("A project needs an Operator. Make somebody else one first.", code="last_operator")
