"""The handbook: every note, word for word, under the snapshot's headings."""

from collections import Counter
from collections.abc import Iterator

from rooms.manifestation.organising.material import Group, by_meeting, owner_of
from rooms.manifestation.organising.words import capitalised
from rooms.shaping.composing.parts import Material, Section
from rooms.shaping.composing.presenting import as_written
from rooms.shaping.composing.statements import whole_notes

DEEPEST_HEADING = 4


def paths(groups: list[Group]) -> Iterator[tuple[tuple[str, ...], Group]]:
    """Each group's headings from the top, without a title that stands over all of them."""
    owners = Counter((group.parents, owner_of(group)) for group in groups)
    full = [(*group.parents, *_divided(group, owners[group.parents, owner_of(group)])) for group in groups]
    titled = len({path[0] for path in full}) == 1 and any(len(path) > 1 for path in full)
    for path, group in zip(full, groups, strict=True):
        yield (path[1:] if titled else path), group


def _divided(group: Group, siblings: int) -> tuple[str, ...]:
    """Several topics of one person, such as "Ana: budget", go under one heading for that person."""
    owner = owner_of(group)
    return (owner, capitalised(group.label.removeprefix(f"{owner}: "))) if owner and siblings > 1 else (group.label,)


def compose(material: Material) -> list[Section]:
    sections = []
    above: tuple[str, ...] = ()
    for path, group in paths(material.groups):
        for depth in range(1, len(path)):
            if path[:depth] != above[:depth]:
                sections.append(Section(path[depth - 1], [], as_written, min(depth, DEEPEST_HEADING)))
        title = path[-1] if path and path != above else ""
        level, meetings = min(len(path), DEEPEST_HEADING), by_meeting(group)
        if meetings[0][0]:
            sections.append(Section(title, [], as_written, level))
            level = min(level + 1, DEEPEST_HEADING)
        for day, notes in meetings:
            sections.append(Section(day or title, whole_notes(notes, group.label), as_written, level, complete=True))
        above = path
    return sections
