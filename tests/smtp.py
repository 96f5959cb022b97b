"""A real SMTP server on loopback, which the settings point at."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from benchmarks.drills.server import free_port
from loomworks.mail.jobs import send_letter
from loomworks.mail.models import Letter


class SmtpServer:
    """`messages` are parsed, each with its envelope's `recipients`. Set `reply` to refuse what comes next."""

    def __init__(self, **options):
        self.port, self.options, self.controller = free_port(), options, None
        self.messages, self.reply = [], None

    async def handle_DATA(self, server, session, envelope):
        if self.reply:
            return self.reply
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, envelope.content
        self.messages.append(message)
        return "250 OK"

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="smtp", **self.options)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def deliver(self):
        """Be the worker: try every waiting letter once, due or not. Gives the messages that arrived."""
        before, waiting = len(self.messages), Letter.objects.filter(state=Letter.State.WAITING)
        waiting.update(due_at=timezone.now())
        for letter in list(waiting.order_by("created_at")):
            send_letter(letter.id)
        return self.messages[before:]


@pytest.fixture
def smtp(settings):
    server = SmtpServer()
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", server.port, False
    yield server
    server.stop()
