import logging
from typing import Any
from uuid import UUID, uuid4

from django.conf import settings
from django.db import IntegrityError, transaction

from loomworks.celery import app
from loomworks.errors import Conflict
from loomworks.mail.models import Letter
from loomworks.mail.selectors import sends_mail

logger = logging.getLogger(__name__)
QUEUE = "mail"
TASK_NAME = "loomworks.send_letter"


def post_letter(
    *,
    kind: str,
    subject_id: UUID | None = None,
    payload: dict[str, Any] | None = None,
    key: str = "",
    site: str = "",
) -> Letter | None:
    """Queue a message, unless one with this key was queued before. `payload` must hold no secret."""
    if kind not in settings.MAIL_COMPOSERS:
        raise ValueError(f"The letter {kind} needs a composer.")
    if not sends_mail():
        raise Conflict("This installation sends no email: it has no mail server in its settings.", code="no_mail")
    try:
        with transaction.atomic():
            letter = Letter.objects.create(
                kind=kind, subject_id=subject_id, payload=payload or {}, key=key or str(uuid4()), site=site
            )
    except IntegrityError:
        return None
    transaction.on_commit(lambda: announce(letter.id))
    return letter


def announce(letter_id: UUID) -> bool:
    try:
        app.send_task(TASK_NAME, args=[str(letter_id)], queue=QUEUE)
    except Exception:
        logger.warning("The broker did not take a letter; the sweep will send it again.")
        return False
    return True
