from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import models

from loomworks.accounts.models import Person


@dataclass(frozen=True)
class Mark:
    """How far a person has been told. Time alone would lose a note that was saved before `at` and read after it."""

    at: datetime
    positions: dict[str, int] = field(default_factory=dict)  # By project. One that is not here goes by `at`.

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Mark":
        return cls(datetime.fromisoformat(stored["at"]), stored["positions"])

    def dump(self) -> dict[str, Any]:
        return {"at": self.at.isoformat(), "positions": self.positions}


class Visit(models.Model):
    """A person's latest stay on Home, in however many tabs and browsers."""

    person = models.OneToOneField(Person, primary_key=True, on_delete=models.PROTECT, related_name="+")
    since = models.JSONField(help_text="The mark from which this visit's news starts.")
    seen = models.JSONField(help_text="The mark up to which it was shown, and from which the next visit starts.")
