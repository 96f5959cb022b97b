"""Deriving again: the earlier arrangement stays, and only new notes are placed."""

from bisect import bisect_left
from collections import defaultdict
from uuid import UUID

import numpy as np

from loomworks.inference.local import unit
from rooms.manifestation.organising.clustering import Embed, largest_topic, vectors_of
from rooms.manifestation.organising.material import Group, Note

# A new note joins a topic when it is nearly as close to it as the topic's own notes are to each other.
CLOSE_ENOUGH = 0.85
NEVER_BELOW = 0.4
BATCH = 1_000


def place_new(groups: list[Group], new: list[Note], embed: Embed) -> list[Note]:
    """Adds to `groups` each new note that belongs in one. Returns those that need groups of their own."""
    left = _beside_neighbours(groups, new)
    loose = [note for note in left if not note.heading and not note.layout and not note.locator]
    joined = _by_meaning(groups, loose, embed)
    return [note for note in left if note.id not in joined]


def append_groups(groups: list[Group], fresh: list[Group]) -> list[Group]:
    """New groups go after their siblings, or at the end; one with a name already in use joins that group."""
    by_name = {(group.parents, group.label): group for group in groups}
    last_under = {group.parents: index for index, group in enumerate(groups) if group.parents}
    after: dict[int, list[Group]] = defaultdict(list)
    for group in fresh:
        if same := by_name.get((group.parents, group.label)):
            same.notes += group.notes
        else:
            after[last_under.get(group.parents, len(groups))].append(group)
    return [each for index, group in enumerate(groups) for each in (group, *after[index])] + after[len(groups)]


def _section(note: Note) -> tuple[str, tuple[str, ...]] | None:
    # By name, so that a newer version of a file fills the sections of the older one.
    structured = note.heading or note.layout or note.locator
    return (note.source_name, note.heading) if note.source_id and structured else None


def _beside_neighbours(groups: list[Group], new: list[Note]) -> list[Note]:
    """A passage goes next to the one that it follows in its source, wherever a person has put that."""
    sections: dict[object, list[Note]] = defaultdict(list)
    for note in sorted((note for group in groups for note in group.notes), key=lambda note: note.place):
        if section := _section(note):
            sections[section].append(note)
    before: dict[UUID, list[Note]] = defaultdict(list)
    after: dict[UUID, list[Note]] = defaultdict(list)
    left = []
    for note in sorted(new, key=lambda note: (note.place, note.number)):
        if not (known := sections.get(_section(note))):
            left.append(note)
        elif at := bisect_left(known, note.place, key=lambda other: other.place):
            after[known[at - 1].id].append(note)
        else:
            before[known[0].id].append(note)
    for group in groups:
        group.notes = [
            each for note in group.notes for each in (*before.get(note.id, ()), note, *after.get(note.id, ()))
        ]
    return sorted(left, key=lambda note: note.number)


def _by_meaning(groups: list[Group], new: list[Note], embed: Embed) -> set[UUID]:
    groups = [group for group in groups if group.notes]
    if not groups or not new:
        return set()
    old = [note for group in groups for note in group.notes]
    vectors = vectors_of(old + new, embed)
    members = np.split(vectors[: len(old)], np.cumsum([len(group.notes) for group in groups])[:-1])
    centres = unit(np.stack([rows.mean(axis=0) for rows in members]))
    needed = [max(NEVER_BELOW, CLOSE_ENOUGH * _cohesion(rows)) for rows in members]
    room = 3 * largest_topic(len(vectors))
    joined = set()
    for start in range(0, len(new), BATCH):
        closeness = vectors[len(old) + start : len(old) + start + BATCH] @ centres.T
        for note, row in zip(new[start : start + BATCH], closeness, strict=True):
            best = int(np.argmax(row))
            if row[best] >= needed[best] and len(groups[best].notes) < room:
                groups[best].notes.append(note)
                joined.add(note.id)
    return joined


def _cohesion(rows: np.ndarray) -> float:
    """How close a member is, on average, to the centre of the others."""
    if len(rows) < 2:
        return 0.0
    return float(np.einsum("ij,ij->i", rows, unit(rows.sum(axis=0) - rows)).mean())
