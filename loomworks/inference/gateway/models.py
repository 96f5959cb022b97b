import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone


class CreditTier(models.Model):
    """Which model writes for a person, and how many tokens they may use in a calendar month (UTC)."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=80, unique=True)
    model = models.CharField(max_length=120, blank=True, help_text="Leave empty for the server's writing model.")
    monthly_tokens = models.PositiveBigIntegerField(null=True, blank=True, help_text="Leave empty for no limit.")
    is_default = models.BooleanField(default=False, help_text="Applies to everyone who has no tier of their own.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"],
                condition=models.Q(is_default=True),
                name="one_default_credit_tier",
                violation_error_message="Another tier is already the default.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class TierAssignment(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tier_assignment")
    tier = models.ForeignKey(CreditTier, models.PROTECT, related_name="assignments")

    def __str__(self) -> str:
        return f"{self.person}: {self.tier}"


class Usage(models.Model):
    """One request to the model service, whether or not it gave a usable answer. It holds no text."""

    OK = "ok"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="model_usage", db_index=False)
    purpose = models.CharField(max_length=60)
    model = models.CharField(max_length=120)
    outcome = models.CharField(max_length=20, help_text="“ok”, or the kind of failure.")
    cause = models.CharField(max_length=300, blank=True, default="", help_text="The service's own, if it refused.")
    request_id = models.CharField(max_length=100, blank=True, default="", help_text="The service's, if it refused.")
    input_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    cache_read_tokens = models.PositiveBigIntegerField(default=0)
    cache_write_tokens = models.PositiveBigIntegerField(default=0)
    milliseconds = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "usage"
        indexes = [models.Index(fields=["person", "created_at"], name="usage_by_person_and_time")]

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens

    @property
    def service_said(self) -> str:
        request = f" (request {self.request_id})" if self.request_id else ""
        return f"The service said: {self.cause}{request}" if self.cause else ""
