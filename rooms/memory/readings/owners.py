"""Which members an owner's name means. In doubt, none."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, Membership
from loomworks.language.words import fold
from rooms.memory.readings.models import NameClaim

TITLES = re.compile(r"^(?:@|(?:cllrs?|councillors?|mrs?|ms|miss|dr|prof|revd?|sir)\b\.? ?)")


class Members:
    """One project's members, with what each has said about a name."""

    def __init__(self, people: Iterable[Person], claims: Iterable[NameClaim]) -> None:
        self.people = {person.id: person for person in people}
        self.by_name: dict[str, set[UUID]] = defaultdict(set)
        self.by_surname: dict[str, set[UUID]] = defaultdict(set)
        for person in self.people.values():
            words = _plain(person.name).split() or [person.username]
            first, last = words[0], words[-1]
            forms = [" ".join(words), first, fold(person.username)]
            if len(words) > 1:
                forms += [f"{first} {last}", f"{first} {last[0]}", f"{first[0]} {last}", f"{first[0]}{last[0]}".upper()]
                self.by_surname[last].add(person.id)
            for form in forms:
                self.by_name[form].add(person.id)
        self.claims: dict[str, dict[UUID, NameClaim]] = defaultdict(dict)
        for claim in claims:
            if claim.person_id in self.people and not claim.name.is_erased:
                self.claims[name_key(claim.name.body)][claim.person_id] = claim

    @classmethod
    def of(cls, engagement: Engagement) -> "Members":
        return cls.of_each([engagement.id])[engagement.id]

    @classmethod
    def of_each(cls, project_ids: Collection[UUID]) -> dict[UUID, "Members"]:
        people, claims = defaultdict(list), defaultdict(list)
        for member in Membership.objects.filter(engagement__in=project_ids, ended_at=None).select_related("person"):
            people[member.engagement_id].append(member.person)
        for claim in NameClaim.objects.filter(engagement__in=project_ids).select_related("name"):
            claims[claim.engagement_id].append(claim)
        return {project: cls(people[project], claims[project]) for project in project_ids}

    def named(self, owner: str) -> list[UUID]:
        meant = (self.candidates(name) for name in names_in(owner))
        return list(dict.fromkeys(person for people in meant if len(people) == 1 for person in people))

    def fitting(self, name: str) -> set[UUID]:
        """Those whose own name it could be, unless they have said that it is not."""
        plain = name if len(name) == 2 and name.isupper() else _plain(name)
        titled = self.by_surname.get(plain) if TITLES.match(fold(name)) else None
        return (titled or self.by_name.get(plain, set())) - self._saying(name, is_theirs=False)

    def candidates(self, name: str) -> set[UUID]:
        """A claim chooses among namesakes, or takes a name that fits nobody. It never takes another member's."""
        fitting, claiming = self.fitting(name), self._saying(name, is_theirs=True)
        return claiming if claiming and claiming <= fitting else claiming | fitting

    def claim_of(self, person: Person, name: str) -> NameClaim | None:
        return self.claims.get(name_key(name), {}).get(person.id)

    def may_mean(self, person: Person, name: str) -> bool:
        """Worth asking them: it is a namesake's too, or it begins as theirs does and is nobody's."""
        if self.claim_of(person, name):
            return False
        if people := self.candidates(name):
            return len(people) > 1 and person.id in people
        return person.id in self.by_name.get(_plain(name).partition(" ")[0], ())

    def _saying(self, name: str, *, is_theirs: bool) -> set[UUID]:
        return {who for who, claim in self.claims.get(name_key(name), {}).items() if claim.is_theirs is is_theirs}


def names_in(owner: str) -> list[str]:
    return list(filter(None, re.split(r",? and |, ?| ?[&/+] ?", owner)))


def name_key(name: str) -> str:
    """With its title, since Mr Smith is not Mrs Smith."""
    return " ".join(fold(name).replace(".", " ").removeprefix("@").split()).removeprefix("the ")


def _plain(name: str) -> str:
    return " ".join(TITLES.sub("", fold(name.strip())).replace(". ", " ").rstrip(".").split())
