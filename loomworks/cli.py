"""The `loomworks` command, which is also `manage.py`."""

import gc
import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from loomworks.frames import roomy


def main() -> None:
    if sys.argv[1:2] == ["sync"]:  # Before the settings, which would make a data folder and a secret key.
        sys.exit(import_module("loomworks.sync.command").main(sys.argv[2:]))
    gc.set_threshold(50_000)  # At the usual 700, a fifth of a migration's time goes on collecting garbage.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loomworks.settings")
    try:
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    roomy(execute_from_command_line)(sys.argv)
