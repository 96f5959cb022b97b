from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.search.models import IndexPack, IndexState, NoteTokens, NoteVector, SentenceVectors

admin.site.register(IndexPack, ProjectRowAdmin, list_display=("engagement", "position", "format"))
admin.site.register(
    IndexState, ProjectRowAdmin, list_display=("engagement", "model", "embedded_through"), plain_columns=["model"]
)
admin.site.register(
    NoteVector, ProjectRowAdmin, list_display=("engagement", "position", "model"), plain_columns=["model"]
)
admin.site.register(NoteTokens, ProjectRowAdmin, list_display=("engagement", "position"))
admin.site.register(SentenceVectors, ProjectRowAdmin, list_display=("engagement", "position"))
