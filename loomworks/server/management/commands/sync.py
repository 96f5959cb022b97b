import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from django.core.management.base import BaseCommand

from loomworks.sync import command


class Command(BaseCommand):
    """For `loomworks help`. `loomworks sync` itself starts without Django."""

    help = command.ABOUT
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        sys.exit(command.run(Namespace(**options)))
