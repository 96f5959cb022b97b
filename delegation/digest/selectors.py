from datetime import timedelta

from django.core import signing
from django.utils import timezone

from delegation.digest.models import CalendarFeed, Subscription
from delegation.home.models import Mark
from loomworks.accounts.models import Person
from loomworks.accounts.tokens import token_digest
from loomworks.errors import NotFound
from loomworks.mail.models import Letter

LETTER = "digest"
UNSUBSCRIBING = "digest:unsubscribe"


def subscription_of(person: Person) -> Subscription:
    subscription = Subscription.objects.filter(person=person).first() or Subscription()
    subscription.person = person
    return subscription


def told_up_to(subscription: Subscription) -> Mark:
    if subscription.mark:
        return Mark.load(subscription.mark)
    return Mark(timezone.now() - timedelta(days=subscription.days))


def last_letter(person: Person) -> Letter | None:
    return Letter.objects.filter(kind=LETTER, subject_id=person.id).order_by("created_at").last()


def unsubscribe_token(person: Person) -> str:
    return signing.Signer(sep=".", salt=UNSUBSCRIBING).sign(person.id.hex)


def get_subscriber(token: str) -> Person:
    try:
        return Person.objects.get(id=signing.Signer(sep=".", salt=UNSUBSCRIBING).unsign(token))
    except (signing.BadSignature, Person.DoesNotExist) as error:
        raise NotFound("This link is not whole. Sign in, and turn the digest off in Settings.") from error


def feed_of(person: Person) -> CalendarFeed | None:
    return CalendarFeed.objects.filter(person=person).first()


def get_feeds_owner(token: str) -> Person:
    in_force = CalendarFeed.objects.filter(person__is_active=True).select_related("person")
    if feed := in_force.filter(digest=token_digest(token)).first():
        return feed.person
    raise NotFound("There is no calendar at this address. It may have been renewed or switched off.")
