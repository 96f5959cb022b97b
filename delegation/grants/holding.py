"""Holding a grant: a held note in Your space, and its terms. It has no force until the person saves the note."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone

from delegation.grants import events
from delegation.grants.capabilities import CAPABILITIES
from delegation.grants.models import Grant
from delegation.grants.phrases import recognise_grant
from delegation.grants.scope import names_of, project_meant
from delegation.grants.selectors import get_grant, grants_of
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.actors import ActorKind, ActorRef, as_companion
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid
from loomworks.record.access import Right, projects_of, writing
from loomworks.record.log import append_event
from rooms.memory.actions import add_note
from rooms.memory.models import How


@dataclass(frozen=True)
class HeldGrants:
    grants: list[Grant]
    notices: list[str]  # What the person must be told: each way in which the terms differ from their words.
    changed: bool  # False when every one of them was already held or in force.


def hold_grants_from_message(
    *, actor: ActorRef, message: str, engagement: Engagement | None, how: How = How.TYPED
) -> HeldGrants | None:
    """One grant for each capability that the raw message names; None if it is no grant.

    Unless its words say otherwise, it covers the open project, or all projects when none is open.
    """
    person = grantor(actor)
    projects = list(projects_of(person))
    now = timezone.now().astimezone(ZoneInfo(person.time_zone))
    words = recognise_grant(message, now=now, project_names=names_of(projects))
    if words is None:
        return None
    here = None if engagement is None or engagement.is_personal else engagement
    scope = project_meant(words.text, projects, open_project=here, default=here)
    notices = [f"I cannot enforce “{words.unread}”, so I will ask you each time."] if words.unread else []
    if scope and not projects_of(person, right=Right.WORK).filter(id=scope.id).exists():
        notices.append(f"You cannot do this in {scope.name} yourself, so neither can I until that changes.")
    companion, grants, changed = as_companion(person, actor.channel), [], False
    with writing(engagement=person.space, actor=companion, right=Right.ADD):
        for capability in words.capabilities:
            mode = words.mode
            if mode == Mode.PRE_AUTHORIZED and CAPABILITIES[capability].per_action_only:
                mode = Mode.PER_ACTION
                notices.append(always_asks(capability))
            terms: dict[str, Any] = {
                "capability": capability,
                "mode": mode,
                "scope_id": scope.id if scope else None,
                "expires_at": words.expires_at,
                "shape_type": words.shape_types[capability],
                "max_uses": words.max_uses,
            }
            same = (grant for grant in grants_of(person=person).filter(**terms) if grant.state in ("held", "in_force"))
            existing = next(same, None)
            grants.append(existing or hold_grant(actor=companion, text=words.text, how=how, **terms))
            changed |= existing is None
    return HeldGrants(grants, notices, changed)


def hold_grant(
    *,
    actor: ActorRef,
    text: str,
    how: How,
    capability: Capability,
    mode: Mode,
    scope_id: UUID | None,
    expires_at: datetime | None,
    shape_type: str = "",
    max_uses: int | None = None,
) -> Grant:
    person = grantor(actor)
    if mode == Mode.PRE_AUTHORIZED and CAPABILITIES[capability].per_action_only:
        raise Invalid(always_asks(capability), code="per_action_only")
    if expires_at and expires_at <= timezone.now():
        raise Invalid("That expiry has already passed.")
    with writing(engagement=person.space, actor=actor, right=Right.ADD):
        version = add_note(engagement=person.space, actor=actor, content=text, how=how)
        grant = Grant.objects.create(
            id=version.assertion_id,
            engagement=person.space,
            version=version,
            capability=capability,
            mode=mode,
            scope_id=scope_id,
            expires_at=expires_at and expires_at.astimezone(ZoneInfo("UTC")),
            shape_type=shape_type,
            max_uses=max_uses,
        )
        data = grant.terms | {"version_id": version.id}
        append_event(engagement=person.space, actor=actor, kind=events.TERMS_SET, subject_id=grant.id, data=data)
    return get_grant(person=person, grant_id=grant.id)


def grantor(actor: ActorRef) -> Person:
    """An agent answers to a person, but never speaks for them."""
    if actor.kind not in (ActorKind.PERSON, ActorKind.COMPANION):
        raise Forbidden("An agent may read and add held notes. Only a person can give or use a permission.")
    return actor.responsible


def always_asks(capability: Capability) -> str:
    return f"Permission to {capability.label} cannot be given in advance: it needs your approval each time."
