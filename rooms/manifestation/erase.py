from collections.abc import Iterator
from functools import partial
from typing import Any

from loomworks.record.erasure import Copy, Erasure, Sought, chunks
from loomworks.record.models import ERASED_MARK
from rooms.manifestation.models import ManifestationGroup, Placement
from rooms.manifestation.organising.labels import Labeller
from rooms.manifestation.organising.material import words_of
from rooms.manifestation.organising.words import stems
from rooms.manifestation.selectors.material import notes_from
from rooms.memory.models import AssertionVersion

WORDED = ["label", "parents", "rationale"]


def erase(erasure: Erasure) -> None:
    for chunk in chunks(erasure.changed[ManifestationGroup]):
        seals = ManifestationGroup.objects.filter(id__in=chunk).values_list("manifestation__seal", flat=True)
        erasure.text_ids.update(filter(None, seals))


def find_copies(sought: Sought) -> Iterator[Copy]:
    for old, group in renamed_groups(sought):
        place = "A group's name in a snapshot" if old != group.label else ""
        yield Copy((ManifestationGroup, group.id), partial(_store, group), place, old)


def renamed_groups(sought: Sought) -> Iterator[tuple[str, ManifestationGroup]]:
    """A label or a rationale may be made of an erased note's words. Gives the old label, and the group, unsaved."""
    # By key, because later snapshots inherit a group's name after the note has left it.
    keys: set[Any] = set()
    for chunk in chunks(sought.assertion_ids):
        keys.update(Placement.objects.filter(assertion__in=chunk).values_list("group__key", flat=True).distinct())
    erased = erased_stems(sought) if keys else set()
    for group in list(ManifestationGroup.objects.filter(engagement=sought.engagement)) if keys else ():
        old = group.label
        if group.key in keys and _rename(group, sought, erased):
            yield old, group


def erased_stems(sought: Sought) -> set[str]:
    return {stem for text in (*sought.sentences, *sought.words, *sought.context) for stem in stems(text)}


def _rename(group: ManifestationGroup, sought: Sought, erased: set[str]) -> bool:
    suspect = erased.intersection(stems(" ".join([group.label, *group.parents, group.rationale])))
    if not suspect:
        return False
    placed = notes_from(AssertionVersion.objects.filter(id__in=group.placements.values("version_id")))
    notes = [note for note in placed if note.id not in sought.assertion_ids and note.text != ERASED_MARK]
    lost, before = suspect - words_of(notes), (group.label, group.parents, group.rationale)
    if lost.intersection(stems(group.label)):
        group.label = Labeller(notes).label(notes)[0] if notes else ERASED_MARK
    group.parents = [part for part in group.parents if lost.isdisjoint(stems(part))]
    group.rationale = group.rationale if lost.isdisjoint(stems(group.rationale)) else ""
    return before != (group.label, group.parents, group.rationale)


def _store(group: ManifestationGroup, erasure: Erasure) -> None:
    ManifestationGroup.objects.filter(id=group.id).update(**{column: getattr(group, column) for column in WORDED})
    erasure.changed[ManifestationGroup].add(group.id)
