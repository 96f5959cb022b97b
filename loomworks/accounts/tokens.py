"""Bearer tokens: shown once, stored as a hash."""

import hashlib
import secrets
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person, PersonalToken
from loomworks.errors import NotFound
from loomworks.text import clean_line


def new_token(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def token_digest(token: str) -> str:
    # A token has 256 random bits, so it needs no slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_personal_token(*, person: Person, name: str, can_decide: bool) -> tuple[PersonalToken, str]:
    token = new_token("lwp")
    name = clean_line(name, name="The token's name")
    row = PersonalToken.objects.create(person=person, name=name, digest=token_digest(token), can_decide=can_decide)
    return row, token


def personal_tokens(*, person: Person) -> QuerySet[PersonalToken]:
    return PersonalToken.objects.filter(person=person, revoked_at=None).order_by("-created_at")


def revoke_personal_token(*, person: Person, token_id: UUID) -> None:
    token = PersonalToken.objects.filter(person=person, id=token_id)
    if not token.exists():
        raise NotFound("You have no such token.")
    token.filter(revoked_at=None).update(revoked_at=timezone.now())


def authenticate_person(token: str, channel: Channel) -> ActorRef | None:
    in_force = PersonalToken.objects.filter(revoked_at=None, person__is_active=True).select_related("person")
    found = in_force.filter(digest=token_digest(token)).first()
    return as_person(found.person, channel, may_decide=found.can_decide) if found else None


def authenticate_token(token: str, channel: Channel) -> ActorRef | None:
    """The person or agent behind any kind of token."""
    path = settings.TOKEN_AUTHENTICATORS.get(token.partition("_")[0])
    return import_string(path)(token, channel) if path else None
