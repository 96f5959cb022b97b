from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.rendering.api import compositions as compositions_api
from rooms.rendering.api import confirming as confirming_api
from rooms.rendering.api import renders as renders_api
from rooms.rendering.api import setup as setup_api
from rooms.rendering.sharing import api as sharing_api
from rooms.rendering.sharing import views as sharing
from rooms.rendering.views import artifacts, confirming, rooms, setup

ROOM = f"{PROJECT}/rendering"
ARTIFACT = f"{ROOM}/artifacts/<uuid:render_id>"
DRAFT = f"{ROOM}/drafts/<uuid:shape_id>"
RENDER = f"{PROJECT_API}/renders/<uuid:render_id>"
SHAPE = f"{PROJECT_API}/shapes/<uuid:shape_id>"
COMPOSITION = f"{PROJECT_API}/compositions/<uuid:composition_id>"

app_name = "rendering"
urlpatterns = [
    path("library", rooms.library, name="library"),
    path(ROOM, rooms.room, name="room"),
    path(f"{ROOM}/notes/<uuid:assertion_id>", rooms.used_in, name="used_in"),
    path(ARTIFACT, artifacts.artifact, name="artifact"),
    path(f"{ARTIFACT}/trace", artifacts.trace, name="trace"),
    path(f"{ARTIFACT}/download/<str:form>", artifacts.download, name="download"),
    path(f"{ARTIFACT}/view/<str:form>", artifacts.view, name="view"),
    path(f"{ARTIFACT}/retire", artifacts.retire, name="retire"),
    path(f"{ARTIFACT}/seen", artifacts.seen, name="seen"),
    path(f"{ARTIFACT}/redraft", artifacts.redraft, name="redraft"),
    path(f"{ARTIFACT}/share", sharing.share, name="share"),
    path(f"{ROOM}/links", sharing.links, name="links"),
    path(f"{ROOM}/links/<uuid:share_id>/revoke", sharing.revoke, name="revoke_link"),
    path("shared/<str:token>", sharing.shared, name="shared"),
    path("shared/<str:token>/<str:form>", sharing.shared, name="shared_file"),
    path(f"{ROOM}/reviews/<uuid:composition_id>/accept", artifacts.accept, name="accept"),
    path(f"{ROOM}/reviews/<uuid:composition_id>/revise", artifacts.revise, name="revise"),
    path(DRAFT, confirming.panel, name="confirm"),
    path(f"{DRAFT}/preview", confirming.preview, name="preview"),
    path(f"{DRAFT}/confirm", confirming.confirm, name="confirm_draft"),
    path(f"{DRAFT}/render", artifacts.render_declared, name="render"),
    path(f"{DRAFT}/edition", artifacts.render_ad_hoc, name="edition"),
    path(f"{ROOM}/kinds", setup.types, name="types"),
    path(f"{ROOM}/kinds/new", setup.new_type, name="new_type"),
    path(f"{ROOM}/kinds/<uuid:render_type_id>", setup.edit_type, name="type"),
    path(f"{ROOM}/letterhead", setup.letterhead, name="letterhead"),
    path(f"{ROOM}/letterhead/save", setup.set_letterhead, name="set_letterhead"),
    path(f"{ROOM}/letterhead/logo", setup.logo, name="logo"),
    path("api/v1/library", route(renders_api.list_library)),
    path("api/v1/render-formats", route(setup_api.list_render_formats)),
    path("api/v1/render-specialists", route(setup_api.list_specialists)),
    path(f"{SHAPE}/confirm", route(confirming_api.confirm_shape)),
    path(f"{SHAPE}/will-produce", route(confirming_api.list_what_confirming_produces)),
    path(f"{SHAPE}/render", route(renders_api.render_shape)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/renders", route(renders_api.list_renders_using_note)),
    path(f"{PROJECT_API}/renders", route(renders_api.list_renders, renders_api.create_ad_hoc_render)),
    path(f"{PROJECT_API}/renders/candidates", route(renders_api.list_render_candidates)),
    path(RENDER, route(renders_api.read_render)),
    path(f"{RENDER}/download/<str:form>", route(renders_api.download_render)),
    path(f"{RENDER}/trace", route(renders_api.trace_render)),
    path(f"{RENDER}/retire", route(renders_api.retire_render)),
    path(f"{RENDER}/seen", route(renders_api.mark_render_seen)),
    path(f"{RENDER}/redraft", route(renders_api.redraft_render)),
    path(f"{RENDER}/shares", route(sharing_api.share_render)),
    path(f"{PROJECT_API}/shares", route(sharing_api.list_shares)),
    path(f"{PROJECT_API}/shares/<uuid:share_id>/revoke", route(sharing_api.revoke_share)),
    path(f"{PROJECT_API}/compositions", route(compositions_api.list_compositions)),
    path(COMPOSITION, route(compositions_api.read_composition)),
    path(f"{COMPOSITION}/accept", route(compositions_api.accept_composition)),
    path(f"{COMPOSITION}/revise", route(compositions_api.revise_composition)),
    path(f"{PROJECT_API}/render-types", route(setup_api.list_render_types, setup_api.declare_render_type)),
    path(
        f"{PROJECT_API}/render-types/<uuid:render_type_id>",
        route(setup_api.read_render_type, setup_api.change_render_type),
    ),
    path(f"{PROJECT_API}/letterhead", route(setup_api.read_letterhead, setup_api.set_team_name)),
    path(
        f"{PROJECT_API}/letterhead/logo", route(setup_api.download_logo, setup_api.upload_logo, setup_api.remove_logo)
    ),
]
