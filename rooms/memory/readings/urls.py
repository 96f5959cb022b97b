from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from rooms.memory.readings import api

REGISTER = f"{PROJECT_API}/register"
app_name = "readings"
urlpatterns = [
    path(REGISTER, route(api.list_register, api.add_register_entry)),
    path(f"{REGISTER}/<uuid:entry_id>", route(api.get_register_entry, api.correct_register_entry)),
    path(f"{REGISTER}/suggestions", route(api.list_register_suggestions)),
    path(f"{REGISTER}/suggestions/<uuid:suggestion_id>/accept", route(api.accept_register_suggestion)),
    path(f"{REGISTER}/suggestions/<uuid:suggestion_id>/decline", route(api.decline_register_suggestion)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/day", route(api.set_note_day)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/boilerplate", route(api.mark_boilerplate)),
    path(f"{PROJECT_API}/sources/<uuid:source_id>/day", route(api.set_source_day)),
]
