"""What a note's card shows. The room, the chat and the inbox all draw it with `memory/card.html`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import DESIGNATION_RIGHTS, Right, live_memberships
from rooms.memory.conflicts.contradictions import open_contradictions
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.selectors import CheckState, check_states, live_flags
from rooms.memory.models import AssertionVersion, State
from rooms.memory.room.diff import Run, word_diff

FLAGS_SHOWN = 3
MOST_WATCHING = 8  # Past this many cards, a page asks after their checks once for all, and no card asks for itself.


@dataclass(frozen=True)
class Card:
    version: AssertionVersion
    standing: AssertionVersion | None  # The saved version that confirming this one would correct.
    flags: list[Flag]
    check: CheckState
    watches: bool
    can_decide: bool
    can_edit: bool

    @property
    def stage(self) -> str:
        """What the card asks of a person. When this changes, a card on somebody's screen is out of date."""
        if self.version.state == State.HELD:
            return "private" if self.version.is_private else "held"
        return "contradicts" if self.flags else "settled"

    @property
    def diff(self) -> list[Run]:
        return word_diff(self.standing.content, self.version.content) if self.standing else []

    @property
    def heading_diff(self) -> list[Run]:
        saved, held = (" › ".join(path) for path in (self.version.assertion.heading, self.version.heading))
        return word_diff(saved, held) if saved != held else []


def cards_for(versions: Iterable[AssertionVersion], *, person: Person) -> list[Card]:
    """The versions come from `all_versions()`, out of any projects that the caller has authorised."""
    versions = list(versions)
    memberships = live_memberships(person).exclude(engagement__state=Engagement.State.ARCHIVED)
    rights = {
        project: DESIGNATION_RIGHTS[designation]
        for project, designation in memberships.values_list("engagement_id", "designation")
    }
    kin = AssertionVersion.objects.filter(assertion__in=[version.assertion_id for version in versions])
    standing = {each.assertion_id: each for each in kin.filter(status__state=State.COMMITTED).select_related("text")}
    flags: dict[UUID, list[Flag]] = defaultdict(list)
    saved = [version for version in versions if version.state == State.COMMITTED]
    for found in (live_flags().filter(held__in=versions), open_contradictions().filter(held__in=saved)):
        for flag in found.select_related("saved__assertion__source"):
            flags[flag.held_id].append(flag)
    checks = check_states(versions)

    def card(version: AssertionVersion) -> Card:
        may = rights.get(version.engagement_id, frozenset())
        is_held = version.state == State.HELD
        return Card(
            version=version,
            standing=standing.get(version.assertion_id) if is_held else None,
            flags=flags[version.id][:FLAGS_SHOWN],
            check=checks[version.id],
            watches=len(versions) <= MOST_WATCHING,
            can_decide=Right.DECIDE in may,
            can_edit=Right.DECIDE in may
            or (Right.ADD in may and (not is_held or version.author_person_id == person.id)),
        )

    return [card(version) for version in versions]
