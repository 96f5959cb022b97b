from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.answers.models import Answer, AnswerUse

admin.site.register(Answer, ProjectRowAdmin, list_display=("engagement", "position", "mode", "created_at"))
admin.site.register(AnswerUse, ProjectRowAdmin, list_display=("engagement", "answer_id", "rank", "cited"))
