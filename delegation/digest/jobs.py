"""The sweep that queues each digest once, and the composer that writes it at the moment of sending."""

from functools import partial

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from delegation.digest.contents import write_digest
from delegation.digest.models import Frequency, Subscription
from delegation.digest.schedule import reschedule, today_for
from delegation.digest.selectors import LETTER, subscription_of
from delegation.home.models import Mark
from loomworks.accounts.models import Person
from loomworks.mail.actions import post_letter
from loomworks.mail.messages import Message
from loomworks.mail.models import Letter
from loomworks.mail.selectors import sends_mail

QUEUED_PER_SWEEP = 100


def queue_due_digests() -> None:
    """However many mornings were missed, one digest is queued, and the next is counted from today."""
    if not sends_mail():
        return
    has_moved = Q(due_at__isnull=False) & ~Q(time_zone=F("person__time_zone"))
    found = Subscription.objects.filter(Q(due_at__lte=timezone.now()) | has_moved)
    for person_id in list(found.values_list("person", flat=True)[:QUEUED_PER_SWEEP]):
        with transaction.atomic():
            subscription = Subscription.objects.select_for_update().get(person=person_id)
            if subscription.due_at and subscription.due_at <= timezone.now():
                subscription.last_day = today_for(subscription)
                _queue(subscription)
            reschedule(subscription)
            subscription.save()


def compose(letter: Letter) -> Message | None:
    person = Person.objects.filter(pk__in=[letter.subject_id], is_active=True).exclude(email="").first()
    if person is None:
        return None
    subscription, is_sample = subscription_of(person), letter.payload.get("sample", False)
    if subscription.frequency == Frequency.NEVER and not is_sample:
        return None
    subscription.site = letter.site
    if (digest := write_digest(subscription)).is_empty:
        return None
    headers = {"List-Unsubscribe": f"<{digest.unsubscribe_url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    on_sent = None if is_sample else partial(_note_sent, person, digest.until)
    return Message(person.email, digest.subject, digest.text, digest.html, headers, on_sent)


def _queue(subscription: Subscription) -> None:
    """One that still waits for the mail server will say everything when it goes."""
    person_id = subscription.person_id
    if not Letter.objects.filter(kind=LETTER, subject_id=person_id, state=Letter.State.WAITING, payload={}).exists():
        key = f"{LETTER}:{person_id}:{subscription.last_day}"
        post_letter(kind=LETTER, subject_id=person_id, key=key, site=subscription.site)


def _note_sent(person: Person, until: Mark) -> None:
    subscription = Subscription.objects.select_for_update().get(person=person)
    if subscription.frequency != Frequency.NEVER:
        subscription.mark, subscription.last_day = until.dump(), today_for(subscription)
        reschedule(subscription)
        subscription.save()
