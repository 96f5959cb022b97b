"""A person's choices about their digest and their calendar feed."""

from django.db import transaction
from django.utils import timezone

from delegation.digest.contents import write_digest
from delegation.digest.models import CalendarFeed, Frequency, Subscription
from delegation.digest.schedule import reschedule
from delegation.digest.selectors import LETTER, subscription_of, told_up_to
from loomworks.accounts.actors import ActorRef, require_person
from loomworks.accounts.models import Person
from loomworks.accounts.tokens import new_token, token_digest
from loomworks.errors import Conflict, RateLimited
from loomworks.mail.actions import post_letter
from loomworks.mail.selectors import sends_mail

SECONDS_BETWEEN_SAMPLES = 300


@transaction.atomic
def choose_digest(
    *, person: Person, site: str = "", frequency: str = "", hour: int | None = None, weekday: int | None = None
) -> Subscription:
    """What is not given stays as it is."""
    subscription, _ = Subscription.objects.select_for_update().get_or_create(person=person)
    subscription.person, was_off = person, subscription.frequency == Frequency.NEVER
    subscription.frequency, subscription.site = frequency or subscription.frequency, site or subscription.site
    subscription.hour = subscription.hour if hour is None else hour
    subscription.weekday = subscription.weekday if weekday is None else weekday
    if subscription.frequency == Frequency.NEVER:
        subscription.mark = None
    elif was_off:
        _refuse_unreachable(person)
        subscription.mark = told_up_to(subscription).dump()
    reschedule(subscription)
    subscription.save()
    return subscription


def send_sample(*, person: Person, site: str) -> bool:
    """What the next digest would say now, which that one will say again. False if there is nothing to say."""
    _refuse_unreachable(person)
    if write_digest(subscription_of(person)).is_empty:
        return False
    key = f"{LETTER}:{person.id}:sample {timezone.now().timestamp() // SECONDS_BETWEEN_SAMPLES:.0f}"
    if not post_letter(kind=LETTER, subject_id=person.id, payload={"sample": True}, key=key, site=site):
        raise RateLimited(f"One has just been sent. Try again in {SECONDS_BETWEEN_SAMPLES // 60} minutes.")
    return True


def renew_feed(*, actor: ActorRef) -> str:
    """Gives the address's secret, this once. Any earlier address stops working."""
    token = new_token("lwc")
    fresh = {"digest": token_digest(token), "created_at": timezone.now()}
    CalendarFeed.objects.update_or_create(person=require_person(actor), defaults=fresh)
    return token


def end_feed(*, person: Person) -> None:
    CalendarFeed.objects.filter(person=person).delete()


def _refuse_unreachable(person: Person) -> None:
    if not sends_mail():
        raise Conflict("This installation sends no email: it has no mail server in its settings.", code="no_mail")
    if not person.email:
        raise Conflict("Your account has no email address. Add one in Settings, under Account.", code="no_address")
