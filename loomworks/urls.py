from django.contrib import admin
from django.urls import include, path

APPS = (
    "loomworks.server",
    "loomworks.web.doors.jobs",
    "loomworks.web.doors.usage",
    "loomworks.web.doors.briefs",
    "loomworks.web.doors.preferences",
    "loomworks.web.doors.teams",
    "loomworks.web.ui",
    "rooms.memory.readings",
    "rooms.memory.search",
    "rooms.memory.answers",
    "rooms.memory.uploads",
    "rooms.memory.mailin",
    "rooms.memory.folders",
    "rooms.memory.conflicts",
    "rooms.memory.checks",
    "rooms.memory.room",
    "rooms.memory.review",
    "rooms.memory.registers",
    "rooms.considerations",
    "rooms.manifestation",
    "rooms.shaping",
    "rooms.rendering",
    "rooms.archive",
    "rooms.example",
    "delegation.grants",
    "delegation.agents",
    "delegation.inbox",
    "delegation.home",
    "delegation.digest",
    "companion",
)
admin.site.site_header = admin.site.site_title = "Loomworks admin"
urlpatterns = [*(path("", include(f"{app}.urls")) for app in APPS), path("admin/", admin.site.urls)]

handler400 = "loomworks.web.errors.bad_request"
handler403 = "loomworks.web.errors.forbidden"
handler404 = "loomworks.web.errors.not_found"
handler500 = "loomworks.web.errors.server_error"
