from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.uploads import api, views

FILE = f"{PROJECT}/files/<uuid:upload_id>"
UPLOAD = f"{PROJECT_API}/uploads/<uuid:upload_id>"

app_name = "uploads"
urlpatterns = [
    path(f"{PROJECT}/files", views.index, name="list"),
    path(f"{PROJECT}/files/panel", views.panel, name="panel"),
    path(f"{PROJECT}/files/of/<uuid:source_id>", views.source, name="source"),
    path(f"{PROJECT}/files/add", views.add, name="add"),
    path(f"{PROJECT}/files/paste", views.paste, name="paste"),
    path(f"{PROJECT}/files/drops/<uuid:drop_id>/row", views.drop_row, name="drop_row"),
    path(FILE, views.detail, name="detail"),
    path(f"{FILE}/row", views.row, name="row"),
    path(f"{FILE}/retry", views.retry, name="retry"),
    path(f"{FILE}/filing", views.refile, name="refile"),
    path(f"{FILE}/hold-again", views.again, name="hold_again"),
    path(f"{FILE}/original", views.original, name="original"),
    path(f"{FILE}/excerpt", views.original_excerpt, name="excerpt"),
    path(f"{FILE}/pages/<int:number>", views.original_page, name="page"),
    path(f"{PROJECT_API}/uploads", route(api.list_uploads, api.create_upload)),
    path(f"{PROJECT_API}/uploads/text", route(api.create_upload_from_text)),
    path(f"{PROJECT_API}/uploads/search", route(api.search_uploads)),
    path(UPLOAD, route(api.read_upload)),
    path(f"{PROJECT_API}/drops", route(api.create_drop)),
    path(f"{PROJECT_API}/drops/<uuid:drop_id>", route(api.read_drop)),
    path(f"{UPLOAD}/filing", route(api.refile)),
    path(f"{UPLOAD}/hold-again", route(api.hold_upload_again)),
    path(f"{UPLOAD}/passages", route(api.list_upload_passages)),
    path(f"{UPLOAD}/excerpt", route(api.list_original_lines)),
    path(f"{UPLOAD}/pages/<int:number>", route(api.download_original_page)),
    path(f"{UPLOAD}/original", route(api.download_original)),
]
