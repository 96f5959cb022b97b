"""What a composer returns, and how it becomes an email."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.header import Header
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMultiAlternatives

from loomworks.mail.models import Letter

# These keep away out-of-office replies, and tell mail in that the message is Loomworks' own.
OWN_HEADER = "X-Loomworks-Letter"
AUTOMATIC = {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All"}


@dataclass(frozen=True)
class Message:
    to: str
    subject: str
    text: str
    html: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    # Runs in the transaction that marks the letter as sent.
    on_sent: Callable[[], object] | None = None


def link(letter: Letter, path: str) -> str:
    return (settings.PUBLIC_URL or letter.site) + path


def as_email(letter: Letter, message: Message) -> EmailMultiAlternatives:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    # Every attempt has the same id, by which mail programs drop a second copy.
    own = {"Message-ID": f"<{letter.id}@{domain}>", OWN_HEADER: letter.kind}
    email = EmailMultiAlternatives(
        _subject(message.subject), message.text, to=[message.to], headers={**AUTOMATIC, **own, **message.headers}
    )
    if message.html:
        email.attach_alternative(message.html, "text/html")
    return email


def _subject(text: str) -> str:
    """One line. Words that look like a header's encoding are encoded themselves, or mail programs would decode them."""
    line = " ".join(text.split())
    return (
        " ".join(Header(line, "utf-8", 76, "Subject").encode().split()) if "=?" in line or not line.isascii() else line
    )
