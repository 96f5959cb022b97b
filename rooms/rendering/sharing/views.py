from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from loomworks.ratelimits import check_rate
from loomworks.record.access import Access, Right
from loomworks.web.middleware import client_address
from loomworks.web.pages import SANDBOX_POLICY, absolute_url, paginate, project_page, valid_data
from rooms.rendering.documents import document_of
from rooms.rendering.downloads import artifact_response
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render, Share
from rooms.rendering.selectors import get_file, get_render
from rooms.rendering.sharing import decisions
from rooms.rendering.sharing.selectors import get_open_share, live_shares
from rooms.shaping.selectors import get_shape

LIFETIMES = [(7, "7 days"), (decisions.USUAL_DAYS, f"{decisions.USUAL_DAYS} days"), (90, "90 days"), (365, "1 year")]
# The address is the secret, so it goes to no search engine, cache or site that the document links to.
UNLISTED = {"X-Robots-Tag": "noindex, nofollow", "Referrer-Policy": "no-referrer", "Cache-Control": "private, no-store"}
READERS_POLICY = f"{SANDBOX_POLICY.replace('sandbox ', 'sandbox allow-downloads ', 1)}; frame-ancestors 'none'"


class ShareForm(forms.Form):
    days = forms.TypedChoiceField(label="Open for", choices=LIFETIMES, coerce=int, initial=decisions.USUAL_DAYS)


def share_url(request: HttpRequest, token: str) -> str:
    return absolute_url(request, reverse("rendering:shared", args=[token]))


@never_cache
@project_page(Right.DECIDE, "GET", "POST")
def share(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    artifact, link = get_render(engagement=access.engagement, render_id=render_id), ""
    if request.method == "POST":
        asked = valid_data(ShareForm(request.POST))
        _, token = decisions.share_render(
            engagement=access.engagement, actor=access.actor, render_id=render_id, **asked
        )
        link = share_url(request, token)
    page = paginate(request, live_shares(access, render=artifact))
    context = {"access": access, "artifact": artifact, "form": ShareForm(), "link": link, "page": page}
    return render(request, "rendering/share.html", context)


@project_page(Right.READ)
def links(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "rendering/links.html", {"access": access, "page": paginate(request, live_shares(access))})


@project_page(Right.READ, "POST")
def revoke(request: HttpRequest, access: Access, share_id: UUID) -> HttpResponse:
    decisions.revoke_share(engagement=access.engagement, actor=access.actor, share_id=share_id)
    messages.success(request, "The link no longer opens.")
    return redirect("rendering:links", access.engagement.id)


@login_not_required
@require_safe
def shared(request: HttpRequest, token: str, form: str = "") -> HttpResponseBase:
    check_rate("agent", client_address(request))
    opened, copy = get_open_share(token)
    response = artifact_response(copy, form) if form else _readers_page(opened, copy, token)
    for name, value in UNLISTED.items():
        response[name] = value
    return response


def _readers_page(opened: Share, copy: Render, token: str) -> HttpResponse:
    context = {"share": opened, "copy": copy, "token": token, "out_of_date": copy.changed_notes > copy.now_internal}
    bar = render_to_string("rendering/readers_bar.html", context).encode()
    page = _document(copy).replace(b"<body>", b"<body>" + bar, 1)
    return HttpResponse(page, headers={"Content-Security-Policy": READERS_POLICY})


def _document(copy: Render) -> bytes:
    """A link is often opened before the job has made the copy's files."""
    if copy.has_files:
        with get_file(copy, "html").file.open("rb") as stored:
            return stored.read()
    shape = get_shape(engagement=copy.engagement, shape_id=copy.shape_id)
    return FORMATS["html"].materialize(document_of(shape, public=True).without_citations()).content
