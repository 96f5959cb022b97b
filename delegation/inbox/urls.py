from django.urls import path

from delegation.inbox.api import accountability as accountability_api
from delegation.inbox.api import inbox as api
from delegation.inbox.views import accountability, inbox, notifications
from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT

app_name = "inbox"
urlpatterns = [
    path("inbox", inbox.inbox_list, name="list"),
    path("inbox/kinds", inbox.kinds, name="kinds"),
    path("inbox/outdated", inbox.outdated, name="outdated"),
    path("inbox/badge", inbox.badge, name="badge"),
    path("inbox/<uuid:item_id>/respond", inbox.respond, name="respond"),
    path("notifications", notifications.notifications, name="notifications"),
    path("notifications/badge", notifications.badge, name="notifications_badge"),
    path("notifications/read", notifications.read_all, name="read_all"),
    path("notifications/<uuid:notification_id>/open", notifications.open_notification, name="open_notification"),
    path(f"{PROJECT}/accountability", accountability.accountability, name="accountability"),
    path(f"{PROJECT}/accountability/verdict", accountability.verdict, name="verdict"),
    path("operator/inbox", route(api.list_inbox)),
    path("operator/inbox/<uuid:item_id>/respond", route(api.respond_to_inbox_item)),
    path("operator/dashboard", route(api.read_dashboard)),
    path("api/v1/notifications", route(api.list_notifications)),
    path("api/v1/notifications/read", route(api.mark_notifications_read)),
    path("api/v1/notifications/<uuid:notification_id>/read", route(api.mark_notification_read)),
    path(f"{PROJECT_API}/events", route(accountability_api.list_events)),
    path(f"{PROJECT_API}/accountability", route(accountability_api.read_accountability)),
]
