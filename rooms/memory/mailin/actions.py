"""Takes one message for one project, once. The address is the authority: a From line only sets a mark."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.actors import ActorKind, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation, Engagement
from loomworks.engagements.selectors import members_of
from loomworks.errors import Invalid, TooLarge
from loomworks.record.log import lock_engagement
from loomworks.record.models import AgentIdentity, AgentSession
from loomworks.record.sessions import as_agent, end_sessions, open_session
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.memory.mailin.contents import LeftOut, MailedFile
from rooms.memory.mailin.models import Delivery, MailAddress
from rooms.memory.mailin.selectors import LAPSED, addresses, has_lapsed
from rooms.memory.models import Source
from rooms.memory.uploads import bundles
from rooms.memory.uploads.actions import keep, keeping, record
from rooms.memory.uploads.models import Drop, Upload

MESSAGES_PER_DAY = 500
BETWEEN_NOTIFICATIONS = timedelta(hours=1)
REASONS_KEPT = 20


@dataclass(frozen=True)
class Incoming:
    digest: str
    sender: str
    subject: str
    is_forged: bool = False
    contents: Sequence[MailedFile | LeftOut] = ()
    ignored: str = ""  # Why, if it is.
    refusal: str = ""


class _Settled(Exception):
    """Nothing is to be held after all, so the stored originals must go."""


def deliver(message: Incoming, address: MailAddress) -> None:
    """Raises only if the store or the database fails, and the message can then be tried again."""
    with suppress(_Settled), keeping() as kept:
        is_wanted = not (message.ignored or message.refusal or _refusal(address) or _is_known(message, address))
        reasons, days = _keep_files(message, address, kept) if is_wanted else ([], {})
        with transaction.atomic():
            lock_engagement(address.engagement)
            delivery = _settle(message, address, kept, reasons)
            if is_held := bool(delivery and delivery.drop):
                for upload in kept:
                    Source.objects.filter(id=upload.source_id).update(sent_on=days[upload.id])
        if not is_held:
            raise _Settled


def _settle(message: Incoming, address: MailAddress, kept: list[Upload], reasons: list[str]) -> Delivery | None:
    """Under the project's lock, with the address read again."""
    current = addresses().filter(id=address.id).first()
    if current is None or _is_known(message, current):
        return None
    member = None if message.is_forged else _member(current.engagement, message.sender)
    if current.closed_at and not member:
        return None  # It may have been renewed to be rid of this very sender.
    refusal = _refusal(current) or message.refusal
    if not (kept or refusal):
        refusal = " ".join(reasons) or "It has no text to make notes from, and no attachment."
    outcome = Delivery.Outcome.IGNORED if message.ignored else Delivery.Outcome.REFUSED if refusal else None
    if outcome == Delivery.Outcome.REFUSED:
        _tell_of_refusal(current)
    return Delivery.objects.create(
        engagement=current.engagement,
        digest=message.digest,
        outcome=outcome or Delivery.Outcome.HELD,
        drop=None if outcome else _hold(kept, current, _sender_agent(current.engagement, message.sender, member)),
        sender=message.sender,
        from_member=member is not None,
        subject=message.subject,
        reason=message.ignored or refusal or "\n".join(reasons),
    )


def _keep_files(
    message: Incoming, address: MailAddress, kept: list[Upload]
) -> tuple[list[str], dict[UUID, date | None]]:
    """Stores the originals, outside the lock. Gives why any was left out, and the day on which each was sent."""
    reasons, days = [], {}
    # Only until the sender's agent takes their place, under the lock.
    answerable = as_person(address.made_by, Channel.WORKER, may_decide=False)
    for each in message.contents:
        if isinstance(each, LeftOut):
            reasons.append(each.reason)
        elif len(kept) == bundles.FILES:
            reasons.insert(0, f"Only its first {bundles.FILES} files were taken.")
            break
        else:
            try:
                kept.append(keep(address.engagement, answerable, ContentFile(each.data), each.path))
                days[kept[-1].id] = each.sent_on
            except (Invalid, TooLarge) as refusal:
                reasons.append(refusal.detail)
    return reasons[:REASONS_KEPT], days


def _hold(kept: list[Upload], address: MailAddress, agent: AgentIdentity) -> Drop:
    session = open_session(
        agent=agent,
        responsible=address.made_by,
        authorised_by=address.opening_event,
        basis=AgentSession.Basis.ADDRESS,
        basis_id=address.id,
    )
    drop = Drop.objects.create(
        engagement=address.engagement, person=address.made_by, mailed_by=agent, created_at=timezone.now()
    )
    for upload in kept:
        upload.author_kind, upload.author_agent = ActorKind.AGENT, agent
    record(kept, as_agent(session, Channel.WORKER), drop)
    end_sessions(basis_id=address.id)
    return drop


def _refusal(address: MailAddress) -> str:
    if address.closed_at:
        return "It was sent to an address that has been renewed or switched off. Ask an Operator for the present one."
    if address.engagement.state == Engagement.State.ARCHIVED:
        return "The project was archived. Send it again once an Operator has restored it."
    if has_lapsed(address):
        return LAPSED
    today = Delivery.objects.filter(engagement=address.engagement, created_at__gt=timezone.now() - timedelta(days=1))
    if today.filter(outcome=Delivery.Outcome.HELD).count() >= MESSAGES_PER_DAY:
        return f"A project takes {MESSAGES_PER_DAY} messages in a day. Send it again tomorrow."
    return ""


def _is_known(message: Incoming, address: MailAddress) -> bool:
    return Delivery.objects.filter(engagement=address.engagement, digest=message.digest).exists()


def _member(engagement: Engagement, sender: str) -> Person | None:
    named = members_of(engagement=engagement).filter(person__email__iexact=sender, person__is_active=True)
    return membership.person if sender and (membership := named.first()) else None


def _sender_agent(engagement: Engagement, sender: str, member: Person | None) -> AgentIdentity:
    """Its name stands on every note that it holds, so the mark goes wherever they are shown."""
    name = (
        f"Mail from {member.name[:150]} (unverified)"
        if member
        else f"Mail from a non-member ({sender[:150] or 'unnamed'})"
    )
    columns = {"engagement": engagement, "role": AgentIdentity.MAIL, "name": name}
    return AgentIdentity.objects.filter(**columns).first() or AgentIdentity.objects.create(**columns)


def _tell_of_refusal(address: MailAddress) -> None:
    project, since = address.engagement, timezone.now() - BETWEEN_NOTIFICATIONS
    if Delivery.objects.filter(engagement=project, outcome=Delivery.Outcome.REFUSED, created_at__gt=since).exists():
        return
    for operator in members_of(engagement=project).filter(designation=Designation.OPERATOR):
        notify(
            person=operator.person,
            engagement=project,
            kind=Notification.Kind.FAILED,
            message="A message to the project could not be taken.",
            url=reverse("mailin:page", args=[project.id]),
        )
