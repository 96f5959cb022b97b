import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loomworks.settings")
app = Celery("loomworks", include=["loomworks.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
