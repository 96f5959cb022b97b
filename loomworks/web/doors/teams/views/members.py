from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from loomworks.engagements.models import Designation
from loomworks.engagements.selectors import members_of
from loomworks.mail.selectors import sends_mail
from loomworks.record.access import Access, Right
from loomworks.teams.decisions import invitations as decisions
from loomworks.teams.decisions.membership import leave_engagement, redesignate_member, refuse_personal, remove_member
from loomworks.teams.selectors import invitations_to
from loomworks.web.doors.teams.forms import InvitationForm
from loomworks.web.pages import PAGE_SIZE, absolute_url, paginate, project_page, valid_data


@project_page(Right.READ)
def members(request: HttpRequest, access: Access) -> HttpResponse:
    refuse_personal(access.engagement)
    context = {
        "page": paginate(request, members_of(engagement=access.engagement)),
        "former": members_of(engagement=access.engagement, former=True)[:PAGE_SIZE],
        "designations": Designation.choices,
    }
    return render(request, "teams/members.html", context | _invitations(access))


@project_page(Right.MANAGE, "POST")
def invite(request: HttpRequest, access: Access) -> HttpResponse:
    data, site = valid_data(InvitationForm(request.POST)), absolute_url(request, "/").rstrip("/")
    made, token = decisions.invite(engagement=access.engagement, actor=access.actor, site=site, **data)
    link = absolute_url(request, reverse("teams:invitation", args=[token]))
    response = render(request, "teams/invitations.html", {"made": made, "link": link} | _invitations(access))
    add_never_cache_headers(response)
    return response


@project_page(Right.MANAGE, "POST")
def revoke_invitation(request: HttpRequest, access: Access, invitation_id: UUID) -> HttpResponse:
    decisions.revoke_invitation(engagement=access.engagement, actor=access.actor, invitation_id=invitation_id)
    return render(request, "teams/invitations.html", _invitations(access))


@project_page(Right.MANAGE, "POST")
def redesignate(request: HttpRequest, access: Access, membership_id: UUID) -> HttpResponse:
    designation = request.POST.get("designation", "")
    membership = redesignate_member(
        engagement=access.engagement, actor=access.actor, membership_id=membership_id, designation=designation
    )
    messages.success(request, f"{membership.person} is now {membership.get_designation_display()}.")
    return redirect("teams:members", access.engagement.id)


@project_page(Right.MANAGE, "POST")
def remove(request: HttpRequest, access: Access, membership_id: UUID) -> HttpResponse:
    membership = remove_member(engagement=access.engagement, actor=access.actor, membership_id=membership_id)
    messages.success(request, f"{membership.person} is no longer a member.")
    is_self = membership.person_id == access.actor.id
    return redirect("teams:projects") if is_self else redirect("teams:members", access.engagement.id)


@project_page(Right.READ, "POST")
def leave(request: HttpRequest, access: Access) -> HttpResponse:
    leave_engagement(engagement=access.engagement, actor=access.actor)
    messages.success(request, f"You have left {access.engagement.name}.")
    return redirect("teams:projects")


def _invitations(access: Access) -> dict[str, Any]:
    waiting = invitations_to(access.engagement)
    return {"access": access, "form": InvitationForm(), "invitations": waiting, "sends_mail": sends_mail()}
