from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, NotFound
from loomworks.record.access import Right, projects_of
from rooms.memory.models import State

# Why the nearest grant does not serve, most useful first.
UNUSABLE = {
    "held": "Your permission to {what} is only held. It has no force until you confirm it.",
    "other_kind": "Your permission to {what} is only for another kind of document.",
    "other_project": "Your permission to {what} is for another project.",
    "used_up": "Your permission to {what} is used up.",
    "expired": "Your permission to {what} has expired.",
    "revoked": "You revoked my permission to {what}.",
    "reworded": "Your permission to {what} ended when its note was reworded.",
}


class NoGrant(Forbidden):
    code = "no_grant"


def grants_of(*, person: Person) -> QuerySet[Grant]:
    """Newest first, in every state."""
    scope = projects_of(person).filter(id=OuterRef("scope_id")).values("name")
    cards = ApprovalCard.objects.filter(grant_id=OuterRef("id"), person=person).values("grant_id")
    return (
        Grant.objects.filter(engagement__owner=person)  # type: ignore[no-redef]
        .select_related("engagement", "version__text", "version__status")
        .annotate(scope_name=Subquery(scope), uses=Coalesce(Subquery(cards.annotate(n=Count("id")).values("n")), 0))
        .order_by("-version__position")
    )


def standing_grants(*, person: Person) -> QuerySet[Grant]:
    """Those that can be revoked."""
    return grants_of(person=person).filter(version__status__state=State.COMMITTED)


def get_grant(*, person: Person, grant_id: UUID) -> Grant:
    grant = grants_of(person=person).filter(id=grant_id).first()
    if grant is None:
        raise NotFound("You have no such permission.")
    return grant


def grant_for(*, person: Person, engagement: Engagement, capability: Capability, shape_type: str | None) -> Grant:
    """The grant that allows this now, or `NoGrant`. With `shape_type` None, the kind of document is not yet known."""
    verdicts: dict[str, list[Grant]] = {}
    for grant in grants_of(person=person).filter(capability=capability):
        verdicts.setdefault(_verdict(grant, engagement, shape_type), []).append(grant)
    if usable := verdicts.get("in_force"):
        return min(usable, key=lambda grant: (grant.mode != Mode.PRE_AUTHORIZED, grant.max_uses is not None))
    why = next(
        (words for verdict, words in UNUSABLE.items() if verdict in verdicts), "You have not allowed me to {what}."
    )
    raise NoGrant(why.format(what=capability.label))


def _verdict(grant: Grant, engagement: Engagement, shape_type: str | None) -> str:
    if grant.scope_id not in (None, engagement.id):
        return "other_project" if grant.state == "in_force" else "irrelevant"
    if grant.shape_type and shape_type not in (None, grant.shape_type):
        return "other_kind" if grant.state == "in_force" else "irrelevant"
    return grant.state


def cards_of(*, person: Person) -> QuerySet[ApprovalCard]:
    """A card is answered only by the person whose Companion it is, and only while they are in its project."""
    found = ApprovalCard.objects.filter(person=person, engagement__in=projects_of(person))
    return found.select_related("engagement", "instruction", "job").order_by("-created_at")


def pending_cards(*, person: Person) -> QuerySet[ApprovalCard]:
    answerable = projects_of(person, right=Right.ADD)
    return cards_of(person=person).filter(state=ApprovalCard.State.PENDING, engagement__in=answerable)


def get_card(*, person: Person, card_id: UUID) -> ApprovalCard:
    card = cards_of(person=person).filter(id=card_id).first()
    if card is None:
        raise NotFound("You have no such request to approve.")
    return card


def private_texts(engagement: Engagement) -> list[UUID]:
    """What a request said becomes the project's only when its work starts."""
    never_run = (ApprovalCard.State.PENDING, ApprovalCard.State.DECLINED)
    cards = ApprovalCard.objects.filter(engagement=engagement, state__in=never_run, instruction__isnull=False)
    return list(cards.values_list("instruction_id", flat=True))
