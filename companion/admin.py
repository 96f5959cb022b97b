"""A conversation is its person's own: staff see how turns went, and never their words."""

from django.contrib import admin

from companion.models import Conversation, Proposal, Turn
from loomworks.admin import ReadOnlyAdmin


@admin.register(Conversation)
class ConversationAdmin(ReadOnlyAdmin):
    plain_columns = ("agent",)
    fields = list_display = ("id", "person", "agent")
    list_filter = (("agent", admin.EmptyFieldListFilter),)
    list_select_related = ("person", "agent")
    search_fields = ("person__username",)


@admin.register(Turn)
class TurnAdmin(ReadOnlyAdmin):
    plain_columns = ("classified_by", "model")
    fields = list_display = ("created_at", "intent", "confidence", "classified_by", "outcome", "changed", "model")
    list_filter = ("intent", "outcome", "changed", "spoken")
    search_fields = ("conversation__person__username", "model")


@admin.register(Proposal)
class ProposalAdmin(ReadOnlyAdmin):
    fields = list_display = ("id", "expires_at", "settled_at")
    list_filter = (("settled_at", admin.EmptyFieldListFilter),)
    search_fields = ("turn__conversation__person__username",)
