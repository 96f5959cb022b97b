from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.readings import models

COLUMNS = {
    models.ReadingProgress: ("position", "edition"),
    models.Reading: ("said_on", "day_basis", "doubtful", "boilerplate"),
    models.Mention: ("version",),
    models.Entry: ("kind", "state", "basis", "said_on"),
    models.Assignment: ("person",),
    models.Suggestion: ("effect",),
    models.DayCorrection: ("said_on", "precision"),
    models.BoilerplateCorrection: ("is_boilerplate",),
    models.EntryCorrection: ("kind", "state", "corrected_by"),
    models.DeclinedSuggestion: ("assertion",),
    models.NameClaim: ("person", "is_theirs"),
}
for model, columns in COLUMNS.items():
    admin.site.register(model, ProjectRowAdmin, list_display=("engagement", *columns))
