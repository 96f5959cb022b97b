"""An agent's proposals. Agents retry and forget, so an exact repeat gives the earlier note, whatever became of it."""

from dataclasses import dataclass

from django.db.models import QuerySet

from delegation.agents.models import Credential
from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.access import Right, writing
from loomworks.text import clean_text
from rooms.memory.actions import NOTE_LIMIT, add_note, revise_note
from rooms.memory.models import Assertion, AssertionVersion, Force, How
from rooms.memory.selectors import all_versions


@dataclass(frozen=True)
class Proposal:
    version: AssertionVersion
    created: bool


def propose_note(
    *, engagement: Engagement, actor: ActorRef, content: str, normative_force: str = Force.INFORMATIVE
) -> Proposal:
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        if earlier := _proposed(engagement, content).first():
            return Proposal(earlier, created=False)
        held = add_note(
            engagement=engagement, actor=actor, content=content, how=How.API, normative_force=normative_force
        )
    return Proposal(held, created=True)


def propose_correction(
    *, engagement: Engagement, actor: ActorRef, assertion: Assertion, version: int, content: str
) -> Proposal:
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        # Going back to words from before the version in hand is a new proposal, not a repeat.
        if earlier := _proposed(engagement, content).filter(assertion=assertion, number__gte=version).first():
            return Proposal(earlier, created=False)
        held = revise_note(
            engagement=engagement, actor=actor, assertion=assertion, version=version, content=content, how=How.API
        )
    return Proposal(held, created=True)


def proposals_of(*, actor: ActorRef) -> QuerySet[AssertionVersion]:
    mine = all_versions().filter(author_agent_id=actor.id)
    return mine.select_related("status__ended_by", "status__rationale").order_by("-position")


def _proposed(engagement: Engagement, content: str) -> QuerySet[AssertionVersion]:
    """By any of the project's outside agents, so that a new token does not bring back what was dismissed."""
    agents = Credential.objects.filter(engagement=engagement).values("agent_id")
    content = clean_text(content, name="The note", limit=NOTE_LIMIT)
    return all_versions().filter(author_agent__in=agents, text__body=content).order_by("-position")
