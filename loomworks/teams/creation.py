"""Making people, with their own space, and projects."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.module_loading import import_string

from loomworks.accounts.actors import ActorRef, Channel, as_person, require_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import PERSONAL_NAME, Counter, Designation, Engagement, Membership
from loomworks.errors import Conflict, Invalid
from loomworks.record.log import append_event, new_text
from loomworks.teams import events
from loomworks.text import clean_line


def create_person(
    *,
    username: str,
    password: str | None = None,
    display_name: str = "",
    email: str = "",
    staff: bool = False,
    channel: Channel = Channel.COMMAND,
) -> Person:
    username = Person.normalize_username(clean_line(username, name="The user name", limit=150))
    person = Person(username=username, display_name=display_name, email=email, is_staff=staff, is_superuser=staff)
    person.set_password(password)
    try:
        person.clean_fields()
        with transaction.atomic():
            person.save()
            create_space(person=person, channel=channel)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from error
    except IntegrityError as error:
        raise Conflict(f"The name {username} is taken.", code="name_taken") from error
    return person


def create_space(*, person: Person, channel: Channel) -> Engagement:
    return _found(Engagement(name=PERSONAL_NAME, owner=person), as_person(person, channel))


def create_engagement(*, name: str, actor: ActorRef, state: str = Engagement.State.ACTIVE) -> Engagement:
    require_person(actor)
    name = clean_line(name, name="The project's name")
    with transaction.atomic():
        engagement = _found(Engagement(name=name, state=state, number=next_address_number()), actor)
        for step in settings.NEW_PROJECT_STEPS:
            import_string(step)(engagement=engagement, actor=actor)
    return engagement


def next_address_number() -> int:
    Counter.objects.get_or_create(name="address")
    Counter.objects.filter(name="address").update(value=F("value") + 1)
    return Counter.objects.get(name="address").value


def start_membership(*, engagement: Engagement, person: Person, designation: str, actor: ActorRef) -> Membership:
    """The caller holds the project's lock and has checked what lets this person in."""
    if engagement.is_personal and engagement.owner_id != person.id:
        raise Invalid("Your space is never shared.")
    membership = Membership.objects.create(engagement=engagement, person=person, designation=designation)
    data = {"person": person.id, "designation": designation}
    append_event(engagement=engagement, actor=actor, kind=events.MEMBER_JOINED, subject_id=membership.id, data=data)
    return membership


def _found(engagement: Engagement, actor: ActorRef) -> Engagement:
    engagement.save()
    append_event(
        engagement=engagement,
        actor=actor,
        kind=events.CREATED,
        subject_id=engagement.id,
        data={"state": engagement.state, "personal": engagement.is_personal},
        texts={"name": new_text(engagement, engagement.name)},
    )
    start_membership(engagement=engagement, person=actor.responsible, designation=Designation.OPERATOR, actor=actor)
    return engagement
