"""When a person was last here."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.utils import timezone

from delegation.home.models import Mark, Visit
from loomworks.accounts.models import Person
from loomworks.errors import Invalid

VISIT_ENDS_AFTER = timedelta(minutes=30)
NOTED_EVERY = timedelta(minutes=1)
FIRST_LOOK_BACK = timedelta(days=7)


def last_here(person: Person) -> Mark:
    return _since(Visit.objects.filter(person=person).first())


def note_visit(*, person: Person, since: Mark, seen: Mark) -> None:
    """Most looks write nothing, so that Home seldom waits for another writer."""
    visit = Visit.objects.filter(person=person).first()
    if visit is None:
        Visit.objects.get_or_create(person=person, defaults={"since": since.dump(), "seen": seen.dump()})
        return
    last = Mark.load(visit.seen)
    if last.at < seen.at and (last.positions != seen.positions or seen.at - last.at > NOTED_EVERY):
        with transaction.atomic():
            visit = Visit.objects.select_for_update().get(person=person)
            visit.since, visit.seen = _since(visit).dump(), _later(Mark.load(visit.seen), seen).dump()
            visit.save()


@transaction.atomic
def mark_seen(*, person: Person, token: str) -> None:
    """Only what was shown with this token. Whatever has happened since stays news."""
    try:
        mark = Mark.load(signing.loads(token, salt=_salt(person)))
    except signing.BadSignature as error:
        raise Invalid("That is not a mark that Home gave you. Read Home again.") from error
    first = {"since": mark.dump(), "seen": mark.dump()}
    visit, _ = Visit.objects.select_for_update().get_or_create(person=person, defaults=first)
    visit.since, visit.seen = _later(_since(visit), mark).dump(), _later(Mark.load(visit.seen), mark).dump()
    visit.save()


def token_for(person: Person, mark: Mark) -> str:
    return signing.dumps(mark.dump(), salt=_salt(person), compress=True)


def _since(visit: Visit | None) -> Mark:
    if visit is None:
        return Mark(timezone.now() - FIRST_LOOK_BACK)
    seen = Mark.load(visit.seen)
    return seen if timezone.now() - seen.at > VISIT_ENDS_AFTER else Mark.load(visit.since)


def _later(one: Mark, other: Mark) -> Mark:
    return other if other.at > one.at else one


def _salt(person: Person) -> str:
    return f"home:{person.id}"
