"""A whole installation in one file, which restores onto either database and into any later release."""

import json
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.errors import Conflict, Invalid
from loomworks.record.snapshot import consistent_read
from rooms.archive import tables

FORMAT_NAME = "loomworks-backup"
FORMAT_VERSION = 1
SECRET_KEY_FILE = "secret-key"


def write_backup(to: IO[bytes]) -> list[str]:
    """Gives the names of files that the tables name and the store no longer has."""
    files: set[str] = set()
    applied = set(MigrationExecutor(connection).loader.applied_migrations)
    if not applied:
        raise Invalid(
            f"There is nothing to back up: the database is empty. Is LOOMWORKS_DATA ({settings.DATA_DIR}) right?"
        )
    with ZipFile(to, "w", ZIP_DEFLATED) as bundle:
        with consistent_read():
            for model in _tables_at(applied):
                tables.write_table(bundle, model, tables.rows_of(model._base_manager.all()))
                files |= tables.file_names(model._base_manager.all())
        missing = tables.write_files(bundle, files)
        if (key := settings.DATA_DIR / SECRET_KEY_FILE).exists():
            bundle.write(key, SECRET_KEY_FILE)
        manifest = {
            "format": FORMAT_NAME,
            "version": FORMAT_VERSION,
            "made_at": timezone.now(),
            "migrations": sorted(applied),
        }
        bundle.writestr(tables.MANIFEST, json.dumps(manifest, indent=1, default=str))
    return missing


def restore_backup(source: IO[bytes]) -> None:
    """Build the tables as they were, fill them, and then migrate them to this release."""
    try:
        with ZipFile(source) as bundle:
            migrations = _migrations_of(bundle)
            _migrate_empty_database_to(migrations)
            with transaction.atomic():
                _fill(bundle, _tables_at(migrations))
                for name in tables.packed_files(bundle):
                    tables.store_file(bundle, name)
            if SECRET_KEY_FILE in bundle.namelist():
                key = settings.DATA_DIR / SECRET_KEY_FILE
                key.touch(mode=0o600)
                key.write_bytes(bundle.read(SECRET_KEY_FILE))
    except BadZipFile as error:
        raise Invalid(f"This backup is not a zip file, or is damaged: {error}.") from error
    call_command("migrate", verbosity=0, skip_checks=True)


def _tables_at(migrations: set[tuple[str, str]]) -> list[Any]:
    """The models as these migrations left them, whatever the code has become since."""
    loader = MigrationExecutor(connection).loader
    state = loader.project_state([node for node in migrations if node in loader.graph.nodes])
    return [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _migrations_of(bundle: ZipFile) -> set[tuple[str, str]]:
    manifest = json.loads(bundle.read(tables.MANIFEST)) if tables.MANIFEST in bundle.namelist() else {}
    if manifest.get("format") != FORMAT_NAME:
        raise Invalid("This is not a backup. A project's archive is loaded with `import_project`.")
    if damaged := bundle.testzip():
        raise Invalid(f"This backup is damaged, at {damaged}.")
    migrations = {(app, name) for app, name in manifest["migrations"]}
    if manifest["version"] > FORMAT_VERSION or migrations - set(MigrationExecutor(connection).loader.graph.nodes):
        raise Invalid("This backup was made by a newer release of Loomworks. Upgrade first.")
    return migrations


def _migrate_empty_database_to(migrations: set[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    applied = set(executor.loader.applied_migrations)
    has_people = Person._meta.db_table in connection.introspection.table_names() and Person.objects.exists()
    if has_people or applied - migrations:
        raise Conflict("Restoring overwrites nothing. Point LOOMWORKS_DATA (and DATABASE_URL) at new, empty places.")
    graph = executor.loader.graph
    last = [node for node in migrations if not any(child.key in migrations for child in graph.node_map[node].children)]
    steps = dict.fromkeys(step for node in sorted(last) for step in graph.forwards_plan(node) if step not in applied)
    executor.migrate(last, plan=[(graph.nodes[step], False) for step in steps])


def _fill(bundle: ZipFile, models: list[Any]) -> None:
    with connection.cursor() as cursor:
        for model in models:  # Migrating seeds a few rows, such as content types, which the backup has too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model in models:
            tables.insert(model, (tables.instance(model, row) for row in tables.read_table(bundle, model)))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
