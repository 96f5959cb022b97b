from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from loomworks.mail.models import Letter

FAILURE_SHOWN = timedelta(days=1)


def sends_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def status() -> tuple[bool, str]:
    if not sends_mail():
        return True, "No mail server is set, so no email is sent."
    waiting = Letter.objects.filter(state=Letter.State.WAITING)
    if delayed := waiting.exclude(error="").order_by("-due_at").first():
        return False, f"{waiting.count():,} waiting, to be tried again. {delayed.error}"
    failed = Letter.objects.filter(state=Letter.State.FAILED, finished_at__gt=timezone.now() - FAILURE_SHOWN)
    if latest := failed.order_by("-finished_at").first():
        return False, f"{failed.count():,} could not be sent in the last day. {latest.error}"
    sent = Letter.objects.filter(state=Letter.State.SENT).exists()
    tried = "It took the last message." if sent else "It has not been used lately."
    return True, f"Through {settings.EMAIL_HOST}, with {waiting.count():,} waiting. {tried}"
