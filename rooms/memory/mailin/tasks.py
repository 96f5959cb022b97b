from django.db import close_old_connections

from loomworks.celery import app
from rooms.memory.mailin.jobs import TASK_NAME, check_mailbox


@app.task(name=TASK_NAME)
def check() -> None:
    close_old_connections()
    check_mailbox()
