from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.mailin import api, views

app_name = "mailin"
urlpatterns = [
    path(f"{PROJECT}/mail", views.page, name="page"),
    path(f"{PROJECT}/mail/address/renew", views.renew, name="renew"),
    path(f"{PROJECT}/mail/address/close", views.close, name="close"),
    path(f"{PROJECT_API}/mail", route(api.list_mail)),
    path(f"{PROJECT_API}/mail/address", route(api.read_mail_address)),
    path(f"{PROJECT_API}/mail/address/renew", route(api.renew_mail_address)),
    path(f"{PROJECT_API}/mail/address/close", route(api.close_mail_address)),
]
