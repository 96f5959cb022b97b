"""What a message's headers say: whom it is for, whom it claims to be from, and whether a machine sent it."""

import re
from email.message import Message
from email.utils import parseaddr

from loomworks.mail.messages import OWN_HEADER
from rooms.memory.mailin.keys import keys_in
from rooms.memory.uploads.readers.mail import FORWARD, header_of

# A blind copy, an alias or a list's subscriber is named only in what the servers on the way add.
RECIPIENT_HEADERS = frozenset(
    {
        *("to", "cc", "bcc", "resent-to", "resent-cc", "resent-bcc", "delivered-to", "x-delivered-to", "received"),
        *("x-original-to", "envelope-to", "x-envelope-to", "x-forwarded-to", "x-resolved-to", "x-rcpt-to"),
        *("original-recipient", "apparently-to", "x-apparently-to", "x-gm-original-to"),
    }
)
AWAY = re.compile(
    r"(?:automatic reply|auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office)\b[^:]{0,12}:", re.I
)


def addressed_keys(message: Message) -> set[str]:
    return keys_in("\n".join(raw for name, raw in message.raw_items() if name.lower() in RECIPIENT_HEADERS))


def claimed_sender(message: Message) -> str:
    """Taken from the raw line, since a decoded display name could pass for the address."""
    raw = next((raw for name, raw in message.raw_items() if name.lower() == "from"), "")
    address = parseaddr(" ".join(raw.split()))[1].lower()
    return address if re.fullmatch(r"[!-~]{1,64}@[!-~]{1,189}", address) else ""


def is_known_forgery(message: Message) -> bool:
    """Only a failure is believed, since a sender can write a pass themselves."""
    return "dmarc=fail" in header_of(message, "Authentication-Results").lower()


def why_ignored(message: Message) -> str:
    """Empty for what somebody meant to send. Lists and forwarding rules call that automatic too."""
    submitted, subject = header_of(message, "Auto-Submitted").lower(), header_of(message, "Subject")
    if OWN_HEADER in message:
        return "Loomworks sent it."
    if (
        header_of(message, "Content-Type").lower().startswith("multipart/report")
        or "X-Failed-Recipients" in message
        or claimed_sender(message).startswith("mailer-daemon@")
    ):
        return "It is a delivery report."
    if (
        submitted.startswith("auto-replied")
        or any(name in message for name in ("X-Autoreply", "X-Autorespond"))
        or header_of(message, "Precedence").lower() == "auto_reply"
        or AWAY.match(subject)
    ):
        return "It is an automatic reply."
    is_passed_on = any(name in message for name in ("List-Id", "List-Post", "Resent-From")) or FORWARD.match(subject)
    is_automatic = (
        submitted.startswith(("auto-generated", "auto-notified")) or header_of(message, "Return-Path") == "<>"
    )
    return "It is an automatic message." if is_automatic and not is_passed_on else ""
