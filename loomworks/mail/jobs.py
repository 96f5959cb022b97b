"""Sends a letter, and tries again while the mail server is away."""

import logging
import smtplib
import ssl
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.jobs.run import JobFailed
from loomworks.mail.actions import announce
from loomworks.mail.messages import as_email
from loomworks.mail.models import Letter
from loomworks.mail.selectors import sends_mail

logger = logging.getLogger(__name__)
RETRY_MINUTES = (0.5, 2, 5, 15, 30, 60, 120, 240, 240, 240, 240, 240)
LEASE = timedelta(minutes=5)
ANNOUNCED_AGAIN_AFTER = timedelta(seconds=30)
ANNOUNCED_PER_SWEEP = 200
KEPT = timedelta(days=35)  # Longer than any invitation, whose row shows how its letter fared.


def send_letter(letter_id: UUID) -> None:
    """The conditional UPDATE lets one delivery through. A killed worker's letter falls due again."""
    now = timezone.now()
    if not _due().filter(id=letter_id).update(due_at=now + LEASE, attempts=F("attempts") + 1):
        return
    letter = Letter.objects.get(id=letter_id)
    ours = Letter.objects.filter(id=letter.id, attempts=letter.attempts, state=Letter.State.WAITING)
    try:
        if not sends_mail():
            raise JobFailed("The worker has no mail server in its settings.")
        if letter.attempts > len(RETRY_MINUTES) + 1:
            raise JobFailed("The worker stopped before it could send this.")
        if message := import_string(settings.MAIL_COMPOSERS[letter.kind])(letter):
            as_email(letter, message).send()
    except Exception as error:
        reason, is_final = _diagnosis(error)
        unexpected = not isinstance(error, OSError | JobFailed)
        logger.warning("A letter was not sent. %s", reason, extra={"job": str(letter.id)}, exc_info=unexpected)
        if is_final or letter.attempts > len(RETRY_MINUTES):
            _finish(ours, Letter.State.FAILED, reason)
        else:
            ours.update(error=reason, due_at=timezone.now() + timedelta(minutes=RETRY_MINUTES[letter.attempts - 1]))
    else:
        with transaction.atomic():
            if _finish(ours, Letter.State.SENT if message else Letter.State.NEEDLESS) and message and message.on_sent:
                message.on_sent()


def announce_due_letters() -> None:
    now = timezone.now()
    unheard = _due().filter(announced_at__lt=now - ANNOUNCED_AGAIN_AFTER).order_by("announced_at")
    for letter_id in list(unheard.values_list("id", flat=True)[:ANNOUNCED_PER_SWEEP]):
        if not announce(letter_id):
            break
        Letter.objects.filter(id=letter_id).update(announced_at=now)
    finished = [state for state in Letter.State if state != Letter.State.WAITING]
    if (old := Letter.objects.filter(state__in=finished, due_at__lt=now - KEPT)).exists():
        old.delete()


def _due() -> QuerySet[Letter]:
    return Letter.objects.filter(state=Letter.State.WAITING, due_at__lte=timezone.now())


def _finish(ours: QuerySet[Letter], state: str, error: str = "") -> int:
    return ours.update(state=state, error=error, payload={}, finished_at=timezone.now())


def _diagnosis(error: Exception) -> tuple[str, bool]:
    """The reason, and whether it is final. A server's words may quote the message, so only its code is kept."""
    match error:
        case JobFailed():
            return str(error), True
        case smtplib.SMTPRecipientsRefused():
            code = min(code for code, _ in error.recipients.values())
            return f"The mail server refused the recipient's address (code {code}).", code >= 500
        case smtplib.SMTPDataError():
            return f"The mail server refused the message (code {error.smtp_code}).", error.smtp_code >= 500
        case smtplib.SMTPAuthenticationError():
            return "The mail server refused LOOMWORKS_SMTP_USER or its password.", False
        case smtplib.SMTPSenderRefused():
            return f"The mail server refused to send from LOOMWORKS_EMAIL_FROM (code {error.smtp_code}).", False
        case smtplib.SMTPNotSupportedError():
            return f"The mail server lacks something that the settings ask for: {error}", False
        case ssl.SSLCertVerificationError():
            return f"The mail server's certificate cannot be trusted: {error.verify_message}.", False
        case OSError():
            return f"The mail server is not answering ({error.strerror or type(error).__name__}).", False
    return f"Something unexpected went wrong ({type(error).__name__}). The server's log has the details.", False
