"""Looks in the mailbox. The lease and the bookmark only save work: a delivery's digest is what takes a message once."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from email import message_from_bytes
from email.message import Message
from uuid import UUID, uuid4

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Min, Q
from django.utils import timezone

from loomworks.celery import app
from loomworks.jobs.run import LeaseLost
from loomworks.mail.actions import QUEUE
from rooms.memory.mailin import headers
from rooms.memory.mailin.actions import Incoming, deliver
from rooms.memory.mailin.contents import contents_of, digest_of, safe_line
from rooms.memory.mailin.imap import Folder, MailboxTrouble, opened_folder
from rooms.memory.mailin.models import MailAddress, Mailbox
from rooms.memory.mailin.selectors import addresses, mailbox_id, takes_mail
from rooms.memory.uploads.actions import DiskFull, StoreRefused
from rooms.memory.uploads.readers.limits import MEGABYTE
from rooms.memory.uploads.readers.mail import header_of, parse_message

logger = logging.getLogger(__name__)
TASK_NAME = "loomworks.check_mailbox"
MESSAGE_BYTES = 50 * MEGABYTE
MOST_ATTEMPTS = 3
LEASE = timedelta(minutes=3)
ANNOUNCED_AGAIN_AFTER = timedelta(seconds=30)
TURN_SECONDS = 60  # Then letters waiting on the same queue get theirs.
UNREADABLE = "It could not be read. Save its attachments, and upload them."


def announce_due_check() -> None:
    if not takes_mail():
        return
    now = timezone.now()
    mailbox = Mailbox.objects.get_or_create(id=mailbox_id(), defaults={"due_at": now})[0]
    unheard = Q(announced_at=None) | Q(announced_at__lt=now - ANNOUNCED_AGAIN_AFTER)
    if mailbox.due_at <= now and Mailbox.objects.filter(unheard, id=mailbox.id).update(announced_at=now):
        app.send_task(TASK_NAME, queue=QUEUE)


def check_mailbox() -> None:
    now, lease = timezone.now(), uuid4()
    if not Mailbox.objects.filter(id=mailbox_id(), due_at__lte=now).update(lease=lease, due_at=now + LEASE):
        return
    look, error, wait = _Look(Mailbox.objects.get(id=mailbox_id()), lease), "", settings.IMAP_SECONDS
    with suppress(LeaseLost):
        try:
            with opened_folder() as folder:
                wait = wait if look.through(folder) else 0
        except (MailboxTrouble, DiskFull, StoreRefused) as trouble:
            # The store's own words name a file, which is one project's and not everybody's.
            error = str(trouble) if isinstance(trouble, MailboxTrouble) else "The file store takes no more for now."
            logger.warning("Mail could not be taken. %s", error)
        now = timezone.now()
        look.save(error=error, checked_at=now, due_at=now + timedelta(seconds=wait), announced_at=None, lease=None)


class _Look:
    def __init__(self, mailbox: Mailbox, lease: UUID) -> None:
        self.mailbox, self.ours = mailbox, Mailbox.objects.filter(id=mailbox.id, lease=lease)

    def save(self, **columns: object) -> None:
        if not self.ours.update(**{"due_at": timezone.now() + LEASE, **columns}):
            raise LeaseLost
        vars(self.mailbox).update(columns)

    def through(self, folder: Folder) -> bool:
        """Whether it reached the end."""
        if folder.validity != self.mailbox.validity:
            self.save(validity=folder.validity, last_uid=0, attempts=0)
        first = MailAddress.objects.aggregate(at=Min("created_at"))["at"]
        if first is None:
            return True
        end = time.monotonic() + TURN_SECONDS
        uids = folder.uids_after(self.mailbox.last_uid, since=first.date() - timedelta(days=1))
        for uid in uids:
            # Counted beforehand, since a message that kills the worker cannot be counted afterwards.
            self.save(attempts=self.mailbox.attempts + 1)
            try:
                _take(folder, uid, attempt=self.mailbox.attempts)
            except (DiskFull, StoreRefused, OperationalError, InterfaceError):
                self.save(attempts=0)  # No fault of the message's.
                raise
            except MailboxTrouble:
                # Nor is a server that hands over nothing, as one does when a quota has run out.
                if uid == uids[-1] or not _can_fetch(uids[-1]):
                    self.save(attempts=self.mailbox.attempts - 1)
                raise
            self.save(last_uid=uid, attempts=0)
            if time.monotonic() > end:
                return False
        return True


def _can_fetch(uid: int) -> bool:
    with suppress(MailboxTrouble), opened_folder() as folder:
        return bool(folder.message(uid, at_most=MEGABYTE))
    return False


def _take(folder: Folder, uid: int, *, attempt: int) -> None:
    if attempt > 2 * MOST_ATTEMPTS:
        logger.error("Not even the headers of message %d in the mailbox can be read, so it is passed over.", uid)
        return
    if (found := folder.headers(uid)) is None:
        return
    head, size = message_from_bytes(found[0]), found[1]  # The older parser, which no malformed header stops.
    # An open address first, for a message that names a project's old one too.
    named = addresses().filter(key__in=list(headers.addressed_keys(head))[:500]).order_by("-created_at")
    if not (recipients := list(named)):
        return
    keys = set(MailAddress.objects.values_list("key", flat=True))
    bare = _described(head, keys)
    if bare.ignored:
        message = bare
    elif size > MESSAGE_BYTES:
        limit = f"It is {size / MEGABYTE:.0f} MB, and the limit is {MESSAGE_BYTES // MEGABYTE} MB."
        message = replace(bare, refusal=f"{limit} Send it in parts, or upload its files.")
    elif attempt > MOST_ATTEMPTS:
        message = replace(bare, refusal=UNREADABLE)
    elif data := folder.message(uid, at_most=2 * MESSAGE_BYTES):  # Some servers only estimate a size.
        message = _whole(bare, data, keys)
    else:
        return
    for address in recipients:
        deliver(message, address)


def _described(head: Message, keys: set[str]) -> Incoming:
    return Incoming(
        digest=digest_of(head, whole=False),
        sender=safe_line(headers.claimed_sender(head), keys, 254),
        subject=safe_line(header_of(head, "Subject"), keys, 200),
        is_forged=headers.is_known_forgery(head),
        ignored=headers.why_ignored(head),
    )


def _whole(bare: Incoming, data: bytes, keys: set[str]) -> Incoming:
    try:
        message = parse_message(data)
        return replace(bare, digest=digest_of(message, whole=True), contents=list(contents_of(message, keys)))
    except Exception as error:  # Python's mail parser raises all manner of errors, whose words may quote the message.
        logger.warning("A message could not be taken apart: %s", type(error).__name__)
        return replace(bare, refusal=UNREADABLE)
