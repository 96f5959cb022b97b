"""The rows behind a search's hits. Compiling their query was a fifth of a search, so each process does it once."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models.query import get_related_populators

from rooms.memory.models import AssertionVersion, VersionStatus
from rooms.memory.search.cache import stored_id

RELATED = ("text", "status", "assertion__source", "author_person", "author_agent")
NEVER_SHOWN = ("password", "email", "last_login", "date_joined", "is_staff", "is_superuser")


def load_versions(engagement_id: UUID, positions: Sequence[Hashable]) -> dict[Hashable, AssertionVersion]:
    """The versions that were saved at these positions, as `select_related(*RELATED)` gives them."""
    if not positions:
        return {}
    sql, compiler = _compiled()
    wanted = f"{VersionStatus._meta.db_table}.committed_position IN ({', '.join(['%s'] * len(positions))})"
    with connection.cursor() as cursor:
        cursor.execute(f"{sql} AND {wanted}", [stored_id(engagement_id), *positions])  # type: ignore[list-item]
        rows = cursor.fetchall()
    own = [compiler.select[at][0].target.attname for at in compiler.klass_info["select_fields"]]
    populators = get_related_populators(compiler.klass_info, compiler.select, connection.alias)  # type: ignore[call-arg]
    versions: dict[Hashable, AssertionVersion] = {}
    for row in compiler.results_iter([rows]):
        version = AssertionVersion.from_db(connection.alias, own, row[: len(own)])
        for populator in populators:
            populator.populate(row, version)
        versions[version.status.committed_position] = version
    return versions


@cache
def _compiled() -> tuple[str, Any]:
    # One statement serves every viewer, since a note that was saved is never private.
    shown = AssertionVersion._base_manager.select_related(*RELATED).defer(*(f"author_person__{n}" for n in NEVER_SHOWN))
    compiler = shown.filter(status__engagement_id=UUID(int=0)).order_by().query.get_compiler(connection.alias)
    return compiler.as_sql()[0], compiler
