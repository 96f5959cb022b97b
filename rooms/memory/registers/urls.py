from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers import api
from rooms.memory.registers.views import entries, lists, names, notes, timeline

ENTRY = f"{PROJECT}/entries/<uuid:entry_id>"
SUGGESTION = f"{PROJECT}/suggestions/<uuid:suggestion_id>"
PAGES = {"": lists.register, "_tabs": lists.tabs, "_table": lists.table}
ENDINGS = {"": "", "_tabs": "/tabs", "_table": ".csv"}

app_name = "registers"
urlpatterns = [
    *(
        path(f"{PROJECT}/{kind}s{ENDINGS[name]}", view, {"kind": kind}, name=f"{kind}{name}")
        for kind in Kind.values
        for name, view in PAGES.items()
    ),
    path("actions", lists.mine, name="mine"),
    path(f"{PROJECT}/entries/close", entries.close_shown, name="close_shown"),
    path(f"{PROJECT}/names", names.names, name="names"),
    path(f"{PROJECT}/names/claim", names.claim, name="claim_name"),
    path(ENTRY, entries.row, name="row"),
    path(f"{ENTRY}/change", entries.change, name="change"),
    *(path(f"{ENTRY}/{part}", entries.editor, {"part": part}, name=part) for part in ("edit", "owner", "due")),
    path(f"{SUGGESTION}/accept", entries.answer, {"accept": True}, name="accept"),
    path(f"{SUGGESTION}/decline", entries.answer, {"accept": False}, name="decline"),
    path(f"{PROJECT}/notes/<uuid:assertion_id>/entries", notes.add, name="add"),
    path(f"{PROJECT}/notes/<uuid:assertion_id>/said-on", notes.note_day, name="note_day"),
    path(f"{PROJECT}/sources/<uuid:source_id>/said-on", notes.source_day, name="source_day"),
    path(f"{PROJECT}/timeline", timeline.timeline, name="timeline"),
    path(f"{PROJECT}/timeline.csv", timeline.table, name="timeline_table"),
    path(f"{PROJECT_API}/register/search", route(api.search_register)),
    path(f"{PROJECT_API}/register/close", route(api.close_register_entries)),
    path(f"{PROJECT_API}/register/csv", route(api.download_register)),
    path(f"{PROJECT_API}/register/names", route(api.list_owner_names, api.claim_owner_name)),
    path(f"{PROJECT_API}/timeline", route(api.read_timeline)),
    path(f"{PROJECT_API}/timeline/csv", route(api.download_timeline)),
    path("api/v1/me/actions", route(api.list_my_actions)),
]
