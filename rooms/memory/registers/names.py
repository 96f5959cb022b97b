"""The names that own actions, and the members whom they mean."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, QuerySet

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from rooms.memory.readings.models import Entry
from rooms.memory.readings.owners import Members, name_key, names_in
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers.selectors import current_actions, listed


@dataclass(frozen=True)
class OwnerName:
    engagement: Engagement
    name: str
    open_actions: int
    could_be: list[Person]  # With more than one, it means nobody.
    is_mine: bool
    is_in_doubt: bool  # It may be this person's, and they have not said.
    can_claim: bool


def owner_names(engagement: Engagement, person: Person) -> list[OwnerName]:
    """Those of open actions, and any that a member has answered for. The person's own come first."""
    members = Members.of(engagement)
    counts = _counted(listed(engagement, Kind.ACTION)).get(engagement.id, Counter())
    for key in members.claims.keys() - set(map(name_key, counts)):
        counts[next(iter(members.claims[key].values())).name.body] = 0
    names = [_described(engagement, members, person, name, count) for name, count in counts.items()]
    return sorted(names, key=lambda each: (not each.is_in_doubt, not each.is_mine, -each.open_actions, each.name))


def names_in_doubt(person: Person, places: QuerySet[Engagement]) -> list[OwnerName]:
    """The names on current actions that may be this person's."""
    counted = _counted(current_actions(places))
    members, projects = Members.of_each(counted.keys()), places.in_bulk(counted.keys())
    return [
        _described(project, members[project.id], person, name, count)
        for project in sorted(projects.values(), key=lambda project: project.name)
        for name, count in counted[project.id].most_common()
        if members[project.id].may_mean(person, name)
    ]


def _counted(actions: QuerySet[Entry]) -> dict[UUID, Counter[str]]:
    """By project, under each name's first spelling. An action that was assigned to a member goes by no name."""
    by_name = actions.filter(correction__owner_member=None).exclude(owner="").order_by("owner")
    counts: dict[UUID, Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[UUID, str], str] = {}
    for project, owner, count in by_name.values_list("engagement", "owner").annotate(Count("id")):
        for name in names_in(owner):
            counts[project][spellings.setdefault((project, name_key(name)), name)] += count
    return counts


def _described(engagement: Engagement, members: Members, person: Person, name: str, count: int) -> OwnerName:
    people, fitting = members.candidates(name), members.fitting(name)
    claim = members.claim_of(person, name)
    return OwnerName(
        engagement,
        name,
        count,
        could_be=sorted((members.people[each] for each in people), key=lambda each: each.name),
        is_mine=people == {person.id} or bool(claim and claim.is_theirs),
        is_in_doubt=members.may_mean(person, name),
        can_claim=bool(claim) or not fitting or person.id in fitting,
    )
