"""Which members an owner's name means. In doubt, none."""

import re
from collections import defaultdict
from uuid import UUID

from loomworks.engagements.models import Engagement
from loomworks.engagements.selectors import members_of
from loomworks.language.words import fold

TITLES = re.compile(r"^(?:@|(?:cllrs?|councillors?|mrs?|ms|miss|dr|prof|revd?|sir)\b\.? ?)")


class Members:
    def __init__(self, engagement: Engagement) -> None:
        self.by_name: dict[str, set[UUID]] = defaultdict(set)
        self.by_surname: dict[str, set[UUID]] = defaultdict(set)
        for person in (membership.person for membership in members_of(engagement=engagement)):
            words = _plain(person.name).split() or [person.username]
            first, last = words[0], words[-1]
            forms = [" ".join(words), first, fold(person.username)]
            if len(words) > 1:
                forms += [f"{first} {last}", f"{first} {last[0]}", f"{first[0]} {last}", f"{first[0]}{last[0]}".upper()]
                self.by_surname[last].add(person.id)
            for form in forms:
                self.by_name[form].add(person.id)

    def named(self, owner: str) -> list[UUID]:
        found: list[UUID] = []
        for name in filter(None, re.split(r",? and |, ?| ?[&/+] ?", owner)):
            plain = name if len(name) == 2 and name.isupper() else _plain(name)
            titled = self.by_surname.get(plain) if TITLES.match(fold(name)) else None
            if len(people := titled or self.by_name.get(plain, set())) == 1:
                found += people
        return list(dict.fromkeys(found))


def _plain(name: str) -> str:
    return " ".join(TITLES.sub("", fold(name.strip())).replace(". ", " ").rstrip(".").split())
