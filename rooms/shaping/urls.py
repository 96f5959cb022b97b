from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.shaping.api import blocks, drafts, offers
from rooms.shaping.api import recipes as recipes_api
from rooms.shaping.api.checks import check_block
from rooms.shaping.views import editing, recipes, review, room
from rooms.shaping.views.checks import block_check

ROOM = f"{PROJECT}/shaping"
DRAFT = f"{ROOM}/drafts/<uuid:shape_id>"
BLOCK = f"{DRAFT}/blocks/<uuid:block_id>"
SHAPING = f"{ROOM}/shapings/<uuid:shaping_id>"
DRAFT_API = f"{PROJECT_API}/shapes/<uuid:shape_id>"
BLOCK_API = f"{DRAFT_API}/blocks/<uuid:block_id>"
SHAPING_API = f"{PROJECT_API}/shapings/<uuid:shaping_id>"

app_name = "shaping"
urlpatterns = [
    path(ROOM, room.room, name="room"),
    path(f"{ROOM}/new", room.new, name="new"),
    path(f"{ROOM}/period", room.period, name="period"),
    path(f"{ROOM}/drafts", room.draft, name="draft"),
    path(f"{ROOM}/made-from/<uuid:manifestation_id>", room.made_from, name="made_from"),
    path(DRAFT, review.shape, name="shape"),
    path(f"{DRAFT}/preview", review.preview, name="preview"),
    path(f"{DRAFT}/diff", review.compare, name="compare"),
    path(f"{DRAFT}/revise", review.revise, name="revise"),
    path(f"{DRAFT}/retire", review.retire, name="retire"),
    path(f"{DRAFT}/retitle", editing.retitle, name="retitle"),
    path(f"{DRAFT}/left-out/<int:number>/add", editing.include_note, name="include_note"),
    path(f"{DRAFT}/set-aside/<uuid:edit_id>/keep", editing.keep_edit, name="keep_edit"),
    path(f"{DRAFT}/set-aside/<uuid:edit_id>/drop", editing.drop_edit, name="drop_edit"),
    path(BLOCK, editing.block_form, name="block_form"),
    path(f"{BLOCK}/add", editing.add, name="add_block"),
    path(f"{BLOCK}/check", block_check, name="block_check"),
    path(f"{BLOCK}/edit", editing.edit, name="edit_block"),
    path(f"{BLOCK}/move", editing.move, name="move_block"),
    path(f"{BLOCK}/remove", editing.set_removed, {"removed": True}, name="remove_block"),
    path(f"{BLOCK}/restore", editing.set_removed, {"removed": False}, name="restore_block"),
    path(f"{ROOM}/types", recipes.recipes, name="recipes"),
    path(f"{ROOM}/types/new", recipes.shape_type, name="new_type"),
    path(f"{ROOM}/types/<uuid:shape_type_id>", recipes.shape_type, name="type"),
    path(f"{ROOM}/types/<uuid:shape_type_id>/shapings", recipes.new_shaping, name="new_shaping"),
    path(SHAPING, recipes.shaping, name="shaping"),
    path(f"{SHAPING}/hide", recipes.set_hidden, {"hidden": True}, name="hide_shaping"),
    path(f"{SHAPING}/restore", recipes.set_hidden, {"hidden": False}, name="restore_shaping"),
    path(f"{PROJECT_API}/shapes", route(drafts.list_shapes, drafts.create_shape)),
    path(DRAFT_API, route(drafts.read_shape)),
    path(f"{DRAFT_API}/diff", route(drafts.compare_shapes)),
    path(f"{DRAFT_API}/revise", route(drafts.revise_shape)),
    path(f"{DRAFT_API}/retitle", route(drafts.retitle_a_shape)),
    path(f"{DRAFT_API}/retire", route(drafts.retire_a_shape)),
    path(f"{DRAFT_API}/blocks", route(blocks.list_blocks, blocks.add_block)),
    path(f"{DRAFT_API}/left-out", route(offers.list_left_out)),
    path(f"{DRAFT_API}/left-out/<int:number>/add", route(offers.include_note)),
    path(f"{DRAFT_API}/set-aside", route(offers.list_set_aside_edits)),
    path(f"{DRAFT_API}/set-aside/<uuid:edit_id>/keep", route(offers.keep_edit)),
    path(f"{DRAFT_API}/set-aside/<uuid:edit_id>/drop", route(offers.drop_edit)),
    path(BLOCK_API, route(blocks.edit_block)),
    path(f"{BLOCK_API}/check", route(check_block)),
    path(f"{BLOCK_API}/move", route(blocks.move_block)),
    path(f"{BLOCK_API}/remove", route(blocks.remove_block)),
    path(f"{BLOCK_API}/restore", route(blocks.restore_block)),
    path(f"{PROJECT_API}/shape-types", route(recipes_api.list_shape_types, recipes_api.declare_shape_type)),
    path(
        f"{PROJECT_API}/shape-types/<uuid:shape_type_id>",
        route(recipes_api.read_shape_type, recipes_api.change_shape_type),
    ),
    path(f"{PROJECT_API}/shapings", route(recipes_api.list_shapings, recipes_api.create_shaping)),
    path(SHAPING_API, route(recipes_api.read_shaping, recipes_api.change_shaping)),
    path(f"{SHAPING_API}/versions", route(recipes_api.list_shaping_versions)),
    path(f"{SHAPING_API}/hide", route(recipes_api.hide_shaping)),
    path(f"{SHAPING_API}/restore", route(recipes_api.restore_shaping)),
]
