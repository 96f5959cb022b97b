from typing import Any

from axes.utils import reset as forget_failures
from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from loomworks.accounts.models import Person
from loomworks.mail.selectors import sends_mail
from loomworks.teams.resets import ask_for_reset
from loomworks.web.doors.teams.forms import ChoosePasswordForm, ResetRequestForm, SignInForm
from loomworks.web.errors import error_response
from loomworks.web.pages import absolute_url

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(auth_views.LoginView):
    template_name = "teams/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        needs_owner = not Person.objects.exists()
        return super().get_context_data(needs_owner=needs_owner, open_sign_up=settings.OPEN_SIGNUP, **context)


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = "teams/password_choose.html"
    form_class = ChoosePasswordForm
    post_reset_login = True
    post_reset_login_backend = PASSWORD_BACKEND
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        forget_failures(username=form.user.username)
        return super().form_valid(form)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def password_reset(request: HttpRequest) -> HttpResponse:
    form, sends_email = ResetRequestForm(request.POST or None), sends_mail()
    sent = sends_email and form.is_valid()
    if sent:
        ask_for_reset(email=form.cleaned_data["email"], site=absolute_url(request, "/").rstrip("/"))
    return render(request, "teams/password_reset.html", {"form": form, "sends_email": sends_email, "sent": sent})


def locked_out(request: HttpRequest, *unused: object) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    detail = f"There were too many wrong passwords for this account. Try again in {minutes} minutes, or reset it."
    return error_response(request, status=429, code="locked_out", detail=detail)
