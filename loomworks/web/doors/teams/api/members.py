from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from rest_framework import serializers

from loomworks.engagements.models import Designation, Membership
from loomworks.engagements.selectors import members_of
from loomworks.mail.models import Letter
from loomworks.record.access import Right
from loomworks.teams.decisions import invitations as decisions
from loomworks.teams.decisions.membership import leave_engagement, redesignate_member, remove_member
from loomworks.teams.models import Invitation
from loomworks.teams.selectors import invitations_to
from loomworks.web.api.operations import Call, operation
from loomworks.web.pages import absolute_url


class DesignationSerializer(serializers.Serializer):
    designation = serializers.ChoiceField(Designation.choices)


class MembershipSerializer(DesignationSerializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField()
    person_id = serializers.UUIDField()
    name = serializers.CharField(source="person.name")
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)


class MembershipFilterSerializer(serializers.Serializer):
    former = serializers.BooleanField(default=False, help_text="List the memberships that have ended.")


class InvitationTermsSerializer(DesignationSerializer):
    label = serializers.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    email = serializers.EmailField(required=False, allow_blank=True, max_length=254, help_text="Send the link here.")
    days = serializers.IntegerField(required=False, min_value=1, max_value=decisions.MAX_INVITATION_DAYS)


class InvitationSerializer(DesignationSerializer):
    id = serializers.UUIDField()
    label = serializers.CharField(allow_blank=True)  # type: ignore[assignment]
    email = serializers.CharField(allow_blank=True)
    email_state = serializers.ChoiceField(Letter.State.choices, allow_null=True)
    email_error = serializers.CharField(allow_null=True, allow_blank=True, help_text="Why it has not gone.")
    invited_by_id = serializers.UUIDField()
    expires_at = serializers.DateTimeField()


class NewInvitationSerializer(InvitationSerializer):
    token = serializers.CharField(help_text="Shown only now.")
    url = serializers.CharField()


class InvitationTokenSerializer(serializers.Serializer):
    token = serializers.CharField(max_length=200)


@operation("GET", right=Right.READ, query=MembershipFilterSerializer, gives=MembershipSerializer, paged=True)
def list_members(call: Call) -> QuerySet[Membership]:
    """List a project's members."""
    return members_of(engagement=call.engagement, **call.query)


@operation("POST", right=Right.MANAGE, body=DesignationSerializer, gives=MembershipSerializer)
def change_designation(call: Call, membership_id: UUID) -> Membership:
    """Change a member's designation."""
    return redesignate_member(engagement=call.engagement, actor=call.actor, membership_id=membership_id, **call.body)


@operation("POST", right=Right.MANAGE, gives=MembershipSerializer)
def end_membership(call: Call, membership_id: UUID) -> Membership:
    """Remove a member. What they added stays, under their name."""
    return remove_member(engagement=call.engagement, actor=call.actor, membership_id=membership_id)


@operation("POST", right=Right.READ, gives=MembershipSerializer)
def end_my_membership(call: Call) -> Membership:
    """Leave a project. Its last Operator cannot."""
    return leave_engagement(engagement=call.engagement, actor=call.actor)


@operation("GET", right=Right.MANAGE, gives=InvitationSerializer, paged=True)
def list_invitations(call: Call) -> QuerySet[Invitation]:
    """List the invitations that can still be used."""
    return invitations_to(call.engagement)


@operation("POST", right=Right.MANAGE, body=InvitationTermsSerializer, gives=NewInvitationSerializer, status=201)
def make_invitation(call: Call) -> dict[str, Any]:
    """Make a link that lets one person in, and email it if an address is given."""
    site = absolute_url(call.request, "/").rstrip("/")
    invitation, token = decisions.invite(engagement=call.engagement, actor=call.actor, site=site, **call.body)
    fared = {"email_state": Letter.State.WAITING if invitation.email else None, "email_error": None}
    url = absolute_url(call.request, reverse("teams:invitation", args=[token]))
    return {**vars(invitation), **fared, "token": token, "url": url}


@operation("POST", right=Right.MANAGE, status=204)
def revoke_invitation(call: Call, invitation_id: UUID) -> None:
    """Cancel an invitation."""
    decisions.revoke_invitation(engagement=call.engagement, actor=call.actor, invitation_id=invitation_id)


@operation("POST", body=InvitationTokenSerializer, gives=MembershipSerializer)
def accept_invitation(call: Call) -> Membership:
    """Join the project that an invitation is for."""
    return decisions.accept_invitation(token=call.body["token"], actor=call.actor)
