from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from loomworks.inference.gateway.models import CreditTier, Usage
from loomworks.inference.gateway.setup import classifying_model

ALL_TOKENS = F("input_tokens") + F("output_tokens") + F("cache_read_tokens") + F("cache_write_tokens")


@dataclass(frozen=True)
class Allowance:
    tier: str | None
    model: str
    monthly_tokens: int | None
    used_tokens: int
    resets_at: datetime

    @property
    def spent(self) -> bool:
        return self.monthly_tokens is not None and self.used_tokens >= self.monthly_tokens


def month_start() -> datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)


def usage_this_month(*, person: AbstractBaseUser) -> QuerySet[Usage]:
    return Usage.objects.filter(person_id=person.pk, created_at__gte=month_start())


def allowance_of(*, person: AbstractBaseUser) -> Allowance:
    tier = (
        CreditTier.objects.filter(assignments__person_id=person.pk).first()
        or CreditTier.objects.filter(is_default=True).first()
    )
    return Allowance(
        tier=tier.name if tier else None,
        model=(tier and tier.model) or settings.WRITE_MODEL,
        monthly_tokens=tier.monthly_tokens if tier else None,
        used_tokens=usage_this_month(person=person).aggregate(total=Sum(ALL_TOKENS, default=0))["total"],
        resets_at=(month_start() + timedelta(days=32)).replace(day=1),
    )


def usage_by_purpose(*, person: AbstractBaseUser) -> list[Any]:
    return list(
        usage_this_month(person=person)
        .values("purpose", "model")
        .annotate(calls=Count("id"), failed=Count("id", filter=~Q(outcome=Usage.OK)), total_tokens=Sum(ALL_TOKENS))
        .order_by("-total_tokens", "purpose", "model")
    )


def latest_calls() -> list[Usage]:
    """The last call to each model that this server is set to use."""
    tiers = CreditTier.objects.exclude(model="").values_list("model", flat=True)
    models = sorted({classifying_model(), settings.WRITE_MODEL, *tiers})
    return list(filter(None, (Usage.objects.filter(model=model).order_by("-created_at").first() for model in models)))
