"""The vocabulary of a grant. A capability's label follows "You can", and is a phrase that `phrases` recognises."""

from django.db import models


class Capability(models.TextChoices):
    DERIVE_MANIFESTATION = "derive_manifestation", "take snapshots"
    PRODUCE_SPECIFICATION = "produce_specification", "draft documents"
    REVISE_SPECIFICATION = "revise_specification", "revise drafts"
    INITIATE_RENDER = "initiate_render", "render artifacts"


class Mode(models.TextChoices):
    PER_ACTION = "per_action", "Asks you each time"
    PRE_AUTHORIZED = "pre_authorized", "Without asking"
