"""The three ways to an account: the owner's link, an invitation, and open sign-up where a setting allows it."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from loomworks.accounts.actors import Channel, as_person
from loomworks.accounts.models import Person
from loomworks.errors import Forbidden
from loomworks.teams.creation import create_person
from loomworks.teams.decisions.invitations import accept_invitation
from loomworks.teams.first_visit import check_first_visit, spend_first_visit
from loomworks.teams.preferences.actions import tune_setting
from loomworks.teams.preferences.registry import time_zones
from loomworks.teams.selectors import get_open_invitation
from loomworks.web.doors.teams.forms import SignUpForm
from loomworks.web.doors.teams.views.signing_in import PASSWORD_BACKEND
from loomworks.web.pages import person_of, valid_data

shows_and_takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


@login_not_required
@shows_and_takes_a_form
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    check_first_visit(request.path)
    if request.method != "POST":
        introduction = "Make the owner’s account. You can invite the rest of your team afterwards."
        return _form_page(request, heading="Welcome to Loomworks", introduction=introduction, is_owner=True)
    with transaction.atomic():
        spend_first_visit()
        person = _make_account(request, staff=True)
    login(request, person, PASSWORD_BACKEND)
    return redirect("teams:new_project")


@login_not_required
@shows_and_takes_a_form
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        raise Forbidden("Accounts here are made by invitation. Ask a project’s Operator for a link.")
    if request.method != "POST":
        return _form_page(request, heading="Make an account")
    login(request, _make_account(request), PASSWORD_BACKEND)
    return redirect("teams:new_project")


@login_not_required
@shows_and_takes_a_form
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link, so a mail scanner or a link preview cannot."""
    found, is_known = get_open_invitation(token=token), request.user.is_authenticated
    if request.method != "POST":
        words = {
            "heading": f"Join {found.engagement.name}",
            "introduction": f"{found.invited_by} has invited you to it, as {found.get_designation_display()}.",
        }
        if is_known:
            return render(request, "teams/join.html", words)
        return _form_page(request, invitation=found, form=SignUpForm(initial={"email": found.email}), **words)
    with transaction.atomic():
        person = person_of(request) if is_known else _make_account(request)
        membership = accept_invitation(token=token, actor=as_person(person, Channel.PAGE))
    if not is_known:
        login(request, person, PASSWORD_BACKEND)
    messages.success(request, f"You are in {found.engagement.name}, as {membership.get_designation_display()}.")
    return redirect("memory:room", membership.engagement_id)


def _form_page(request: HttpRequest, **context: object) -> HttpResponse:
    return render(request, "teams/sign_up.html", {"form": SignUpForm(), **context})


def _make_account(request: HttpRequest, *, staff: bool = False) -> Person:
    data = valid_data(SignUpForm(request.POST))
    browser_zone = data.pop("time_zone")
    person = create_person(**data, staff=staff, channel=Channel.PAGE)
    if browser_zone in time_zones():
        tune_setting(person=person, key="time_zone", value=browser_zone)
    return person
