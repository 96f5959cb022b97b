"""A member's word on which names in the notes mean them. It is an event, since an owner may close an action."""

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.text import clean_line
from rooms.memory.readings import events
from rooms.memory.readings.actions import match_owners_again
from rooms.memory.readings.models import NameClaim
from rooms.memory.readings.owners import Members, name_key, names_in
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT

MOST_CLAIMS = 200


def claim_name(*, engagement: Engagement, actor: ActorRef, name: str, is_mine: bool) -> str:
    """Gives the name as it was understood. Repeating it changes nothing."""
    name = clean_line(name, name="The name", limit=SUBJECT_LIMIT)
    if names_in(name) != [name] or not name_key(name):
        raise Invalid("Give one name at a time, such as “Ben” or “the Clerk”.")
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        person, members = actor.responsible, Members.of(engagement)
        claim = members.claim_of(person, name)
        if claim and claim.is_theirs == is_mine:
            return name
        if claim is None and NameClaim.objects.filter(engagement=engagement, person=person).count() >= MOST_CLAIMS:
            raise Invalid(f"You have answered for {MOST_CLAIMS} names in this project, which is the limit.")
        claim = claim or NameClaim(engagement=engagement, person=person)
        claim.name, claim.is_theirs = new_text(engagement, name), is_mine
        members.claims[name_key(name)][person.id] = claim
        if is_mine and (fitting := members.fitting(name)) and person.id not in fitting:
            others = " or ".join(sorted(members.people[each].name for each in fitting))
            raise Conflict(f"“{name}” means {others} here, unless they say that it does not.", code="name_taken")
        append_event(
            engagement=engagement,
            actor=actor,
            kind=events.NAME_CLAIMED if is_mine else events.NAME_DISOWNED,
            subject_id=claim.id,
            texts={"name": claim.name},
        )
        claim.save()
        match_owners_again(engagement)
    return name
