"""Derived data: `manage.py reindex` rebuilds all of it. A saved version is named by the position of its commit."""

import uuid

from django.db import models

from loomworks.engagements.models import Engagement, ProjectRow


class IndexState(ProjectRow):
    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    model = models.CharField(max_length=500, blank=True)
    embedded_through = models.PositiveBigIntegerField(
        default=0, help_text="Vectors are stored in the order of their commits, so this counts them in."
    )
    generation = models.UUIDField(default=uuid.uuid4, help_text="A new one makes every process drop its cached index.")
    has_other_languages = models.BooleanField(default=False, help_text="Some saved note is not in English.")
    sentence_model = models.CharField(max_length=500, blank=True, help_text="Empty until another language is met.")
    sentences_through = models.PositiveBigIntegerField(default=0)


class NoteVector(ProjectRow):
    exported = False

    engagement = models.ForeignKey(Engagement, on_delete=models.PROTECT, related_name="+", db_index=False)
    position = models.PositiveBigIntegerField()
    model = models.CharField(max_length=500)
    windows = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "position"], name="one_vector_per_commit")]


class NoteTokens(ProjectRow):
    """Apart from `NoteVector`, because these are five times the size and are read only for a shortlist."""

    exported = False

    engagement = models.ForeignKey(Engagement, on_delete=models.PROTECT, related_name="+", db_index=False)
    position = models.PositiveBigIntegerField()
    bits = models.BinaryField()

    class Meta:
        verbose_name_plural = "note tokens"
        constraints = [models.UniqueConstraint(fields=["engagement", "position"], name="one_token_set_per_commit")]


class SentenceVectors(ProjectRow):
    """A row for each sentence, by the model that reads many languages. Only a project that needs them has them."""

    exported = False

    engagement = models.ForeignKey(Engagement, on_delete=models.PROTECT, related_name="+", db_index=False)
    position = models.PositiveBigIntegerField()
    rows = models.BinaryField()

    class Meta:
        verbose_name_plural = "sentence vectors"
        constraints = [models.UniqueConstraint(fields=["engagement", "position"], name="one_sentence_set_per_commit")]


class IndexPack(ProjectRow):
    """A large project's keyword index, from which a new process catches up. It holds the notes' words."""

    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    format = models.PositiveSmallIntegerField()
    position = models.PositiveBigIntegerField()
    packed = models.BinaryField()
