from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from loomworks.inference.local import ROLES, fetch, model_name, model_status
from loomworks.inference.local.store import is_wanted


class Command(BaseCommand):
    help = "Download and prepare the local models now. The server does the same in the background."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--all", action="store_true", help="also the model for other languages")

    def handle(self, **options: Any) -> None:
        missing = []
        for role in ROLES:
            if model_name(role) and (options["all"] or is_wanted(role)) and not fetch(role):
                missing.append(model_status(role).message)
            elif options["verbosity"]:
                self.stdout.write(model_status(role).message)
        if missing and options["verbosity"]:
            raise CommandError("\n".join(missing))
        if missing:
            raise SystemExit(1)  # Each cause is in the log already.
