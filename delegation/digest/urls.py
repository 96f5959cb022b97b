from django.urls import path

from delegation.digest import api, views
from loomworks.web.api.operations import route

app_name = "digest"
urlpatterns = [
    path("settings/digest", views.settings, name="settings"),
    path("settings/digest/preview", views.preview, name="preview"),
    path("settings/digest/send", views.send, name="send"),
    path("settings/calendar/renew", views.renew_feed, name="renew_feed"),
    path("settings/calendar/end", views.end_feed, name="end_feed"),
    path("unsubscribe/<str:token>", views.unsubscribe, name="unsubscribe"),
    path("calendar/<str:token>.ics", views.feed, name="feed"),
    path("api/v1/me/digest", route(api.read_my_digest, api.choose_my_digest)),
    path("api/v1/me/digest/preview", route(api.preview_my_digest)),
    path("api/v1/me/digest/send", route(api.send_my_digest)),
    path("api/v1/me/calendar", route(api.read_my_calendar, api.renew_my_calendar, api.end_my_calendar)),
]
