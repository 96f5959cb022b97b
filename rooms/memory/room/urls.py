from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.room.api import notes, review
from rooms.memory.room.views import cards, note, room, source

ROOM = f"{PROJECT}/memory"
NOTE = f"{PROJECT}/notes/<uuid:assertion_id>"
SOURCE = f"{PROJECT}/sources/<uuid:source_id>"
NOTES_API = f"{PROJECT_API}/assertions"
NOTE_API = f"{NOTES_API}/<uuid:assertion_id>"
SOURCE_API = f"{PROJECT_API}/sources/<uuid:source_id>"
COMMIT, DISCARD = {"verb": "commit"}, {"verb": "discard"}

app_name = "memory"
urlpatterns = [
    path(ROOM, room.room, name="room"),
    path(f"{ROOM}/tabs", room.tabs, name="tabs"),
    path(f"{ROOM}/add", room.add, name="add"),
    path(f"{ROOM}/confirm", room.decide_shown, COMMIT, name="confirm_shown"),
    path(f"{ROOM}/dismiss", room.decide_shown, DISCARD, name="dismiss_shown"),
    path(f"{ROOM}/confirm-section", source.decide_section, COMMIT, name="confirm_section"),
    path(f"{ROOM}/dismiss-section", source.decide_section, DISCARD, name="dismiss_section"),
    path(f"{ROOM}/check", room.check, name="check_all"),
    path(f"{ROOM}/choices", cards.choices, name="choices"),
    path(f"{PROJECT}/notes/<int:number>", note.by_number, name="number"),
    path(NOTE, note.note, name="note"),
    path(f"{NOTE}/internal", note.mark_internal, name="internal"),
    path(f"{NOTE}/review-by", note.review_date, name="review_by"),
    path(f"{NOTE}/card", cards.card, name="card"),
    path(f"{NOTE}/confirm", cards.confirm, name="confirm"),
    path(f"{NOTE}/dismiss", cards.dismiss, name="dismiss"),
    path(f"{NOTE}/send", cards.send, name="send"),
    path(f"{NOTE}/replace", cards.replace, name="replace"),
    path(f"{NOTE}/keep-both", cards.confirm_both, name="keep_both"),
    path(f"{NOTE}/check", cards.check, name="check"),
    path(f"{NOTE}/edit", cards.edit, name="edit"),
    path(f"{NOTE}/move", cards.move, name="move"),
    path(f"{NOTE}/withdraw", cards.withdraw, name="withdraw"),
    path(f"{NOTE}/keep", cards.keep, name="keep"),
    path(SOURCE, source.source, name="source"),
    path(f"{SOURCE}/tabs", source.tabs, name="source_tabs"),
    path(f"{SOURCE}/confirm", source.decide_all, COMMIT, name="confirm_source"),
    path(f"{SOURCE}/dismiss", source.decide_all, DISCARD, name="dismiss_source"),
    path(f"{SOURCE}/internal", source.mark_internal, name="source_internal"),
    path(NOTES_API, route(notes.list_notes, notes.create_note)),
    path(f"{NOTES_API}/batch", route(notes.create_notes)),
    path(f"{NOTES_API}/commit", route(notes.commit_notes)),
    path(f"{NOTES_API}/discard", route(notes.discard_notes)),
    path(f"{NOTES_API}/changes", route(notes.list_note_changes)),
    path(f"{NOTES_API}/conflicts", route(review.list_flagged_notes, review.check_held_notes)),
    path(f"{NOTES_API}/contradictions", route(review.list_contradictions)),
    path(NOTE_API, route(notes.read_note)),
    path(f"{NOTE_API}/history", route(notes.list_note_history)),
    path(f"{NOTE_API}/revise", route(notes.revise_note)),
    path(f"{NOTE_API}/commit", route(notes.commit_note)),
    path(f"{NOTE_API}/discard", route(notes.discard_note)),
    path(f"{NOTE_API}/send", route(notes.send_note)),
    path(f"{NOTE_API}/retract", route(notes.retract_note)),
    path(f"{NOTE_API}/move", route(notes.move_held_note)),
    path(f"{NOTE_API}/internal", route(notes.mark_note_internal)),
    path(f"{NOTE_API}/review-by", route(notes.set_note_review_date)),
    path(f"{NOTE_API}/keep", route(notes.keep_reviewed_note)),
    path(f"{NOTE_API}/conflicts", route(review.read_note_flags)),
    path(f"{NOTE_API}/keep-both", route(review.keep_both_notes)),
    path(f"{NOTE_API}/replace", route(review.replace_saved_note)),
    path(f"{PROJECT_API}/sources", route(review.list_note_sources)),
    path(SOURCE_API, route(review.read_note_source)),
    path(f"{SOURCE_API}/commit", route(review.commit_source)),
    path(f"{SOURCE_API}/discard", route(review.discard_source)),
    path(f"{SOURCE_API}/internal", route(review.mark_source_internal)),
]
