"""Answering an inbox item. Each verb is the decision of the room that owns the item."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Model

from delegation.grants.actions import delegating
from delegation.grants.decisions import approve_card, decline_card
from delegation.grants.models import ApprovalCard
from delegation.inbox.items import SECTIONS, SEND, VERBS, Item
from loomworks.accounts.actors import ActorRef, require_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.record.access import Right, access_engagement, engagements_of
from rooms.considerations.decisions import close_consideration
from rooms.considerations.models import Consideration
from rooms.memory.decisions import commit_note, discard_note, retract_note, send_note
from rooms.memory.decisions.marking import keep_note
from rooms.memory.folders.decisions import keep_notes, withdraw_notes
from rooms.memory.folders.models import SyncedFile
from rooms.memory.models import Assertion
from rooms.memory.review.decisions import confirm_drop, dismiss_drop
from rooms.memory.uploads.models import Drop
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.decisions import accept_composition, mark_seen, retire_render, revise_composition
from rooms.rendering.models import Composition, Render
from rooms.shaping.decisions.retiring import retire_shape
from rooms.shaping.models import Shape


@dataclass(frozen=True)
class InboxResult:
    item_id: UUID
    item_kind: str
    verb: str
    message: str


@dataclass(frozen=True)
class Answer:
    decide: Callable[..., Any]
    takes: tuple[str, ...]  # Besides the actor and the item's id.
    message: str = ""  # If empty, the decision's result has one.


@dataclass(frozen=True)
class Kind:
    model: type[Model]
    id_argument: str
    answers: dict[str, Answer]
    right: Right = Right.DECIDE
    is_long: bool = False  # Its decisions take the project's lock step by step, so that others can write meanwhile.


SEEN = ("engagement", "version")
REASONED = (*SEEN, "rationale")
AT_POSITION = ("engagement", "position")
KINDS = {
    "approval": Kind(
        ApprovalCard,
        "card_id",
        {
            "approve": Answer(approve_card, (), "Approved. The work is queued."),
            "decline": Answer(decline_card, (), "Declined. Nothing was run."),
        },
        right=Right.ADD,  # One may still say no after losing the right to say yes.
    ),
    "draft": Kind(
        Shape,
        "shape_id",
        {
            "confirm": Answer(confirm_and_render, REASONED, "Confirmed. It is now a specification."),
            "decline": Answer(retire_shape, REASONED, "Declined. Nothing will be rendered."),
        },
    ),
    "composition": Kind(
        Composition,
        "composition_id",
        {
            "accept": Answer(accept_composition, ("engagement", "rationale"), "Accepted as it is."),
            "revise": Answer(revise_composition, ("engagement", "rationale"), "A revised draft is queued."),
        },
    ),
    "consideration": Kind(
        Consideration, "consideration_id", {"close": Answer(close_consideration, REASONED, "Closed.")}
    ),
    "review": Kind(
        Assertion,
        "assertion_id",
        {"keep": Answer(keep_note, SEEN, "Kept."), "withdraw": Answer(retract_note, REASONED, "Withdrawn.")},
    ),
    "deletion": Kind(
        SyncedFile,
        "file_id",
        {"keep": Answer(keep_notes, ("engagement",), "Kept."), "withdraw": Answer(withdraw_notes, REASONED)},
        is_long=True,
    ),
    "artifact": Kind(
        Render,
        "render_id",
        {"seen": Answer(mark_seen, SEEN, "Marked as seen."), "retire": Answer(retire_render, REASONED, "Retired.")},
    ),
    "drop": Kind(
        Drop,
        "drop_id",
        {"confirm": Answer(confirm_drop, AT_POSITION), "dismiss": Answer(dismiss_drop, AT_POSITION)},
        is_long=True,
    ),
    "note": Kind(
        Assertion,
        "assertion_id",
        {
            "confirm": Answer(commit_note, SEEN, "Saved."),
            "dismiss": Answer(discard_note, SEEN, "Dismissed."),
            SEND: Answer(send_note, SEEN, "Sent for review. The team can see it now."),
        },
        right=Right.ADD,  # Enough to send or dismiss a private note. Each decision asks for its own.
    ),
}


def respond(
    *, actor: ActorRef, item_id: UUID, item_kind: str, verb: str, version: int, rationale: str = ""
) -> InboxResult:
    """Of two answers to one item, the first has its effect and the second is refused."""
    person = require_person(actor)
    if item_kind not in KINDS:
        raise Invalid(f"There is no such kind of item. Choose from {', '.join(KINDS)}.")
    kind = KINDS[item_kind]
    home = kind.model._default_manager.filter(id=item_id).values("engagement_id")
    engagement = engagements_of(person).filter(id__in=home).first()
    if engagement is None:
        raise NotFound("There is no such item in your inbox.")
    if verb not in kind.answers:
        raise Invalid(f"That item can be answered only with {' or '.join(VERBS[item_kind])}.", code="verb_not_allowed")
    answer = kind.answers[verb]
    with nullcontext() if kind.is_long else delegating(person=person, engagement=engagement):
        access_engagement(actor=actor, engagement_id=engagement.id, right=kind.right)
        item = _waiting_item(person, engagement, item_kind, item_id)
        if verb == SEND and verb not in item.verbs:
            raise Conflict("That note is not private, so there is nothing to send.", code="already_answered")
        if item.version != version:
            raise Conflict("That item has changed since you saw it. Look at it again.", code="stale_version")
        known: dict[str, Any] = {
            "engagement": engagement,
            "version": version,
            "position": version,
            "rationale": rationale,
        }
        done = answer.decide(actor=actor, **{kind.id_argument: item_id}, **{name: known[name] for name in answer.takes})
    return InboxResult(item_id, item_kind, verb, answer.message or done.message)


def _waiting_item(person: Person, engagement: Engagement, item_kind: str, item_id: UUID) -> Item:
    here = Engagement.objects.filter(id=engagement.id)
    for section in (section for section in SECTIONS if section.kind == item_kind):
        if row := section.find(person, here, item_id):
            return section.item(row)
    raise Conflict("That item is not waiting for you. It may have been answered already.", code="already_answered")
