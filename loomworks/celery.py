import gc
import os

from celery import Celery
from celery.signals import worker_before_create_process, worker_process_init

from loomworks import idle

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loomworks.settings")
app = Celery("loomworks", include=["loomworks.jobs.tasks", "loomworks.mail.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@worker_before_create_process.connect
def _share_memory(**details: object) -> None:
    gc.freeze()  # As in wsgi.py.


@worker_process_init.connect
def _watch_memory(**details: object) -> None:
    idle.give_back_memory(after_seconds=idle.WORKER_PATIENCE_SECONDS)
