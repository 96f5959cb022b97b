"""The rows behind a search's hits."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from rooms.memory.models import AssertionVersion

RELATED = ("text", "status", "assertion__source", "author_person", "author_agent", "reading")
NEVER_SHOWN = ("password", "email", "last_login", "date_joined", "is_staff", "is_superuser")


def load_versions(engagement_id: UUID, positions: Sequence[Any]) -> dict[Hashable, AssertionVersion]:
    """The versions that were saved at these positions."""
    if not positions:
        return {}
    versions = _shown().filter(status__engagement_id=engagement_id, status__committed_position__in=positions)
    return {version.status.committed_position: version for version in versions}


@cache
def _shown() -> QuerySet[AssertionVersion]:
    # One query serves every viewer, since a note that was saved is never private.
    versions: QuerySet[AssertionVersion] = QuerySet(AssertionVersion).select_related(*RELATED)
    return versions.defer("reading__as_read", *(f"author_person__{name}" for name in NEVER_SHOWN)).order_by()
