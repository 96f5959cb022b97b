from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules

from loomworks.record.triggers import install_triggers


class RecordConfig(AppConfig):
    name = "loomworks.record"

    def ready(self) -> None:
        autodiscover_modules("events")
        # SQLite drops a table's triggers whenever a migration rebuilds it.
        post_migrate.connect(install_triggers, sender=self)
