from uuid import UUID

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from loomworks.accounts import profile
from loomworks.accounts.tokens import issue_personal_token, personal_tokens, revoke_personal_token
from loomworks.web.doors.teams.forms import PasswordForm, ProfileForm, TokenForm
from loomworks.web.pages import absolute_url, paginate, person_of, valid_data


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    if request.method == "POST":
        profile.change_profile(person=person, **valid_data(ProfileForm(request.POST)))
        messages.success(request, "Your profile is saved.")
        return redirect("teams:account")
    profile_form = ProfileForm(initial={"display_name": person.display_name, "email": person.email})
    return render(request, "teams/account.html", {"profile_form": profile_form, "password_form": PasswordForm()})


@require_POST
def change_password(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    profile.change_password(person=person, **valid_data(PasswordForm(request.POST)))
    update_session_auth_hash(request, person)
    messages.success(request, "Your password is changed.")
    return redirect("teams:account")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    person, secret = person_of(request), None
    if request.method == "POST":
        _, secret = issue_personal_token(person=person, **valid_data(TokenForm(request.POST)))
    context = {
        "form": TokenForm(),
        "secret": secret,
        "page": paginate(request, personal_tokens(person=person)),
        "me_url": absolute_url(request, "/api/v1/me"),
    }
    return render(request, "teams/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: UUID) -> HttpResponse:
    revoke_personal_token(person=person_of(request), token_id=token_id)
    messages.success(request, "The token is revoked.")
    return redirect("teams:tokens")
