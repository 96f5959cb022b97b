from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from delegation.inbox.actions import mark_read
from delegation.inbox.selectors import get_notification, notifications_of
from loomworks.web.pages import paginate, person_of


@require_safe
def notifications(request: HttpRequest) -> HttpResponse:
    found = notifications_of(person=person_of(request))
    context = {"page": paginate(request, found), "has_unread": found.filter(read_at=None).exists()}
    return render(request, "inbox/notifications.html", context)


@require_safe
def badge(request: HttpRequest) -> HttpResponse:
    unread = notifications_of(person=person_of(request)).filter(read_at=None)
    return render(request, "inbox/_badge.html", {"count": unread.count(), "noun": "unread"})


@require_POST
def open_notification(request: HttpRequest, notification_id: UUID) -> HttpResponse:
    notification = get_notification(person=person_of(request), notification_id=notification_id)
    mark_read(person=person_of(request), notification_id=notification.id)
    is_ours = url_has_allowed_host_and_scheme(notification.url, allowed_hosts=None)
    return redirect(notification.url if is_ours else "inbox:notifications")


@require_POST
def read_all(request: HttpRequest) -> HttpResponse:
    mark_read(person=person_of(request))
    return redirect("inbox:notifications")
