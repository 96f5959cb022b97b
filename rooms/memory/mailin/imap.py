"""The connection to the mailbox, which only ever reads."""

import imaplib
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date

from django.conf import settings
from imap_tools import AND, BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted, U
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError, MailboxLoginError

TIMEOUT_SECONDS = 30
STARTTLS_PORT = 143
HEADER_BYTES = 256 * 1024


class MailboxTrouble(Exception):
    """Its message is the reason that people read. It never quotes the server, which may repeat the password."""


class Folder:
    def __init__(self, box: BaseMailBox) -> None:
        self.box = box
        self.validity = int(box.client.response("UIDVALIDITY")[1][0] or 0)

    def uids_after(self, last: int, *, since: date) -> list[int]:
        with _explained():
            found = map(int, self.box.uids(AND(uid=U(str(last + 1), "*"), date_gte=since), charset=None))
        return sorted(uid for uid in found if uid > last)  # A range with * always takes in the last message.

    def headers(self, uid: int) -> tuple[bytes, int] | None:
        """With the whole message's size. None if somebody has removed it meanwhile."""
        data, said = self._fetch(uid, f"(RFC822.SIZE BODY.PEEK[HEADER]<0.{HEADER_BYTES}>)")
        size = re.search(rb"RFC822\.SIZE (\d+)", said)
        return (data, int(size[1]) if size else 0) if data else None

    def message(self, uid: int, *, at_most: int) -> bytes:
        return self._fetch(uid, f"(BODY.PEEK[]<0.{at_most}>)")[0]

    def _fetch(self, uid: int, what: str) -> tuple[bytes, bytes]:
        """imap-tools' own fetch has no bound on size, and keeps no message as it came."""
        with _explained():
            verdict, items = self.box.client.uid("FETCH", str(uid), what)
        if verdict != "OK":
            raise MailboxTrouble("The mailbox would not hand over a message.")
        data = next((item[1] for item in items if isinstance(item, tuple)), b"")
        return data, b" ".join(item[0] if isinstance(item, tuple) else item or b"" for item in items)


@contextmanager
def opened_folder() -> Iterator[Folder]:
    with _explained():
        box = _connect()
    try:
        with _explained():
            log_in = box.login if (settings.IMAP_USER + settings.IMAP_PASSWORD).isascii() else box.login_utf8
            log_in(settings.IMAP_USER, settings.IMAP_PASSWORD, initial_folder=None)
            box.folder.set(settings.IMAP_FOLDER, readonly=True)
        yield Folder(box)
    finally:
        with suppress(OSError, imaplib.IMAP4.error):
            box.client.logout()


def _connect() -> BaseMailBox:
    place = (settings.IMAP_HOST, settings.IMAP_PORT, TIMEOUT_SECONDS)
    if not settings.IMAP_TLS:
        return MailBoxUnencrypted(*place)
    kind = MailBoxStartTls if settings.IMAP_PORT == STARTTLS_PORT else MailBox
    return kind(*place, ssl_context=ssl.create_default_context())  # Python's own default checks no certificate.


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except MailboxLoginError:
        raise MailboxTrouble("The mailbox refused LOOMWORKS_IMAP_USER or its password.") from None
    except MailboxFolderSelectError:
        raise MailboxTrouble("The mailbox has no folder of the name in LOOMWORKS_IMAP_FOLDER.") from None
    except ssl.SSLCertVerificationError as error:
        raise MailboxTrouble(f"The mailbox’s certificate cannot be trusted: {error.verify_message}.") from None
    except ssl.SSLError:
        raise MailboxTrouble("The mailbox did not answer in TLS. Check LOOMWORKS_IMAP_PORT.") from None
    except OSError as error:
        raise MailboxTrouble(f"The mailbox is not answering ({error.strerror or type(error).__name__}).") from None
    except (ImapToolsError, imaplib.IMAP4.error):
        raise MailboxTrouble("The mailbox’s server refused a request, or closed the connection.") from None
