"""Database triggers that refuse to change or remove events and versions.

The rows of an import that was refused were never part of the record, so those alone can be deleted.
"""

from typing import Any

from django.apps import apps
from django.db import connections

REFUSAL = "the record cannot be changed"
# Operation -> how often the trigger fires.
GUARDED = {
    "sqlite": {"UPDATE": "ROW", "DELETE": "ROW"},
    "postgresql": {"UPDATE": "ROW", "DELETE": "ROW", "TRUNCATE": "STATEMENT"},
}
ARRIVALS = "record_arrival"
IS_ARRIVING = f"EXISTS (SELECT 1 FROM {ARRIVALS} WHERE engagement_id = OLD.engagement_id)"
ACTION = {
    "sqlite": f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END",
    "postgresql": "EXECUTE FUNCTION loomworks_refuse()",
}
INSTALLED = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'",
}
POSTGRESQL_FUNCTION = (
    "CREATE OR REPLACE FUNCTION loomworks_refuse() RETURNS trigger LANGUAGE plpgsql AS "
    f"$$ BEGIN IF TG_OP = 'DELETE' THEN IF {IS_ARRIVING} THEN RETURN OLD; END IF; END IF; "
    f"RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END $$"
)


def expected_triggers(using: str = "default") -> dict[str, tuple[str, str]]:
    """Trigger name -> its table and operation."""
    connection = connections[using]
    present = set(connection.introspection.table_names())
    tables = {model._meta.db_table for model in apps.get_models() if getattr(model, "immutable", False)} & present
    return {
        f"{table}_no_{verb.lower()}": (table, verb) for table in sorted(tables) for verb in GUARDED[connection.vendor]
    }


def missing_triggers(using: str = "default") -> list[str]:
    with connections[using].cursor() as cursor:
        cursor.execute(INSTALLED[connections[using].vendor])
        installed = {name for (name,) in cursor.fetchall()}
    return [name for name in expected_triggers(using) if name not in installed]


def install_triggers(using: str = "default", **signal: Any) -> None:
    vendor, expected = connections[using].vendor, expected_triggers(using)
    with connections[using].cursor() as cursor:
        for name in missing_triggers(using):
            table, verb = expected[name]
            if vendor == "postgresql":
                cursor.execute(POSTGRESQL_FUNCTION)
                cursor.execute(f'DROP TRIGGER IF EXISTS "{name}" ON "{table}"')
            each = GUARDED[vendor][verb]
            if vendor == "sqlite" and verb == "DELETE" and ARRIVALS in connections[using].introspection.table_names():
                each += f" WHEN NOT {IS_ARRIVING}"
            cursor.execute(f'CREATE TRIGGER "{name}" BEFORE {verb} ON "{table}" FOR EACH {each} {ACTION[vendor]}')
