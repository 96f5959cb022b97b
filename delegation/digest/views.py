from io import BytesIO

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from delegation.digest import actions, selectors
from delegation.digest.addresses import feed_url, site_of
from delegation.digest.contents import write_digest
from delegation.digest.feed import calendar_of
from delegation.digest.models import HOURS, WEEKDAYS, Frequency
from loomworks.mail.selectors import sends_mail
from loomworks.ratelimits import check_rate
from loomworks.web.middleware import client_address
from loomworks.web.pages import actor_of, file_response, person_of, valid_data
from rooms.rendering.sharing.views import UNLISTED


class DigestForm(forms.Form):
    frequency = forms.ChoiceField(label="How often", choices=Frequency.choices)
    weekday = forms.TypedChoiceField(label="If weekly, on", choices=WEEKDAYS, coerce=int)
    hour = forms.TypedChoiceField(label="At", choices=HOURS, coerce=int)


@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _settings_page(request)
    actions.choose_digest(person=person_of(request), site=site_of(request), **valid_data(DigestForm(request.POST)))
    messages.success(request, "Your choice is saved.")
    return redirect("digest:settings")


@require_safe
def preview(request: HttpRequest) -> FileResponse:
    subscription = selectors.subscription_of(person_of(request))
    subscription.site = site_of(request)
    page = BytesIO(write_digest(subscription).html.encode())
    return file_response(page, name="digest.html", content_type="text/html; charset=utf-8", inline=True)


@require_POST
def send(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    is_queued = actions.send_sample(person=person, site=site_of(request))
    said = f"It is on its way to {person.email}." if is_queued else "There is nothing to say now, so none was sent."
    messages.success(request, said)
    return redirect("digest:settings")


@require_POST
def renew_feed(request: HttpRequest) -> HttpResponse:
    return _settings_page(request, address=feed_url(request, actions.renew_feed(actor=actor_of(request))))


@require_POST
def end_feed(request: HttpRequest) -> HttpResponse:
    actions.end_feed(person=person_of(request))
    messages.success(request, "The calendar’s address no longer works.")
    return redirect("digest:settings")


@login_not_required
@csrf_exempt  # A mail program posts here with no cookie. The address is the authority.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, since mail scanners open every link."""
    person = selectors.get_subscriber(token)
    if request.method == "POST":
        actions.choose_digest(person=person, frequency=Frequency.NEVER)
    is_off = selectors.subscription_of(person).frequency == Frequency.NEVER
    response = render(request, "digest/unsubscribe.html", {"is_off": is_off})
    for name, value in UNLISTED.items():
        response[name] = value
    return response


@login_not_required
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    check_rate("agent", client_address(request))
    calendar = calendar_of(selectors.get_feeds_owner(token), site=site_of(request))
    return HttpResponse(calendar, content_type="text/calendar; charset=utf-8", headers=UNLISTED)


def _settings_page(request: HttpRequest, address: str = "") -> HttpResponse:
    person = person_of(request)
    subscription = selectors.subscription_of(person)
    context = {
        "form": DigestForm(initial=vars(subscription)),
        "subscription": subscription,
        "sends_mail": sends_mail(),
        "letter": selectors.last_letter(person),
        "feed": selectors.feed_of(person),
        "address": address,
    }
    return render(request, "digest/settings.html", context)
