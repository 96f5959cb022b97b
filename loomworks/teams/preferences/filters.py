"""A filter on the project list."""

from dataclasses import asdict, dataclass, fields
from urllib.parse import urlencode

from django.urls import reverse

from loomworks.engagements.models import Designation
from loomworks.teams.preferences.models import SavedFilter

MAX_ACTIVE_DAYS = 3650


@dataclass(frozen=True, kw_only=True)
class ProjectFilter:
    text: str = ""
    tag: str = ""
    designation: str = ""
    needs_me: bool = False
    active_days: int | None = None
    archived: bool = False

    @classmethod
    def of(cls, saved: SavedFilter) -> "ProjectFilter":
        return cls(**{field.name: getattr(saved, field.name) for field in fields(cls)})

    def __bool__(self) -> bool:
        return any(asdict(self).values())

    @property
    def url(self) -> str:
        query = urlencode({name: "on" if value is True else value for name, value in asdict(self).items() if value})
        return f"{reverse('teams:projects')}?{query}".removesuffix("?")

    @property
    def description(self) -> str:
        """As in "projects tagged “client”, that need you"."""
        conditions = (
            self.text and f"matching “{self.text}”",
            self.tag and f"tagged “{self.tag}”",
            self.designation and f"where you are {Designation(self.designation).label}",
            self.needs_me and "that need you",
            self.active_days and f"active in the last {'day' if self.active_days == 1 else f'{self.active_days} days'}",
        )
        return f"{'archived ' if self.archived else ''}projects {', '.join(map(str, filter(None, conditions)))}".strip()


def tag_name(raw: str) -> str:
    return " ".join(raw.strip().lstrip("#").lower().split())
