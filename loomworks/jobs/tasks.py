from uuid import UUID

from django.db import close_old_connections

from loomworks.celery import app
from loomworks.jobs.actions import TASK_NAME
from loomworks.jobs.runner import run_job


@app.task(name=TASK_NAME)
def run(job_id: str) -> None:
    close_old_connections()
    run_job(UUID(job_id))
