from uuid import UUID

from django.db import close_old_connections

from loomworks.celery import app
from loomworks.mail.actions import TASK_NAME
from loomworks.mail.jobs import send_letter


@app.task(name=TASK_NAME)
def send(letter_id: str) -> None:
    close_old_connections()
    send_letter(UUID(letter_id))
