"""What differs between two snapshots."""

from dataclasses import dataclass, replace
from typing import Any, Literal
from uuid import UUID

from loomworks.errors import Conflict
from rooms.manifestation.models import Manifestation
from rooms.manifestation.selectors import get_manifestation
from rooms.memory.models import AssertionVersion
from rooms.memory.room.diff import Run, word_diff


@dataclass(frozen=True)
class Difference:
    change: Literal["renamed", "reordered", "added", "removed", "revised", "moved"]
    group: str
    old_group: str = ""
    assertion_id: UUID | None = None
    display_number: int | None = None
    old_version_id: UUID | None = None
    new_version_id: UUID | None = None
    old: str = ""
    new: str = ""

    @property
    def runs(self) -> list[Run]:
        return word_diff(self.old, self.new)


class Differences(list[Difference]):
    """A slice of it comes with the notes' text, so that only the page that is shown has to load any."""

    def __getitem__(self, index: Any) -> Any:
        some = super().__getitem__(index)
        if not isinstance(index, slice):
            return some
        wanted = {version for each in some for version in (each.old_version_id, each.new_version_id) if version}
        texts = dict(AssertionVersion.objects.filter(id__in=wanted).values_list("id", "text__body"))
        return [
            replace(each, old=texts.get(each.old_version_id, ""), new=texts.get(each.new_version_id, ""))
            for each in some
        ]


def earlier_than(manifestation: Manifestation, chosen_id: UUID | None) -> Manifestation:
    """The one to compare it with: the chosen one, or else the one before it."""
    earlier_id = chosen_id or manifestation.previous_id
    if earlier_id is None:
        raise Conflict("This is the first snapshot, so there is nothing to compare it with.", code="nothing_to_compare")
    earlier = get_manifestation(engagement=manifestation.engagement, manifestation_id=earlier_id)
    if not (earlier.is_organised and manifestation.is_organised):
        raise Conflict("Only snapshots that are ready can be compared.", code="wrong_state")
    return earlier


def differences(old: Manifestation, new: Manifestation) -> Differences:
    before, after = (dict(each.groups.order_by("place").values_list("key", "label")) for each in (old, new))
    found = [
        Difference("renamed", label, before[key]) for key, label in after.items() if before.get(key, label) != label
    ]
    if [key for key in before if key in after] != [key for key in after if key in before]:
        found.append(Difference("reordered", ""))
    columns = ("assertion_id", "assertion__display_number", "version_id", "group__key")
    was, now = ({row[0]: row[1:] for row in each.placements.values_list(*columns)} for each in (old, new))
    notes = []
    for note_id, (number, version, key) in now.items():
        if note_id not in was:
            notes.append(Difference("added", after[key], "", note_id, number, None, version))
            continue
        _, old_version, old_key = was[note_id]
        if old_version != version:
            notes.append(Difference("revised", after[key], before[old_key], note_id, number, old_version, version))
        elif old_key != key and before[old_key] != after[key]:
            notes.append(Difference("moved", after[key], before[old_key], note_id, number, version, version))
    for note_id in was.keys() - now.keys():
        number, version, key = was[note_id]
        notes.append(Difference("removed", before[key], "", note_id, number, version))
    return Differences(found + sorted(notes, key=lambda each: each.display_number or 0))
