from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from delegation.grants import decisions
from delegation.grants.expiry import end_of_day
from delegation.grants.forms import GrantForm
from delegation.grants.selectors import get_card, grants_of
from loomworks.errors import Invalid
from loomworks.web.pages import actor_of, paginate, person_of

GRANT_VERBS = {"confirm": decisions.confirm_grant, "dismiss": decisions.dismiss_grant, "revoke": decisions.revoke_grant}
CARD_VERBS = {"approve": decisions.approve_card, "decline": decisions.decline_card}


@require_http_methods(["GET", "HEAD", "POST"])
def permissions(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    form = GrantForm(request.POST or None, person=person)
    if form.is_valid():
        chosen = form.cleaned_data
        try:
            grant = decisions.give_grant(
                actor=actor_of(request),
                capability=chosen["capability"],
                mode=chosen["mode"],
                scope_id=chosen["project"].id if chosen["project"] else None,
                expires_at=end_of_day(chosen["last_day"], timezone.localtime()) if chosen["last_day"] else None,
            )
        except Invalid as refusal:
            form.add_error(None, refusal.detail)
        else:
            messages.success(request, f"The Companion may now {grant}.")
            return redirect("grants:permissions")
    context = {"form": form, "page": paginate(request, grants_of(person=person))}
    return render(request, "grants/permissions.html", context, status=400 if form.errors else 200)


@require_POST
def decide_grant(request: HttpRequest, grant_id: UUID, verb: str) -> HttpResponse:
    if verb not in GRANT_VERBS:
        raise Http404
    return render(
        request, "grants/_grant_card.html", {"grant": GRANT_VERBS[verb](actor=actor_of(request), grant_id=grant_id)}
    )


@require_safe
def card(request: HttpRequest, card_id: UUID) -> HttpResponse:
    return render(request, "grants/_approval_card.html", {"card": get_card(person=person_of(request), card_id=card_id)})


@require_POST
def decide_card(request: HttpRequest, card_id: UUID, verb: str) -> HttpResponse:
    if verb not in CARD_VERBS:
        raise Http404
    return render(
        request, "grants/_approval_card.html", {"card": CARD_VERBS[verb](actor=actor_of(request), card_id=card_id)}
    )
