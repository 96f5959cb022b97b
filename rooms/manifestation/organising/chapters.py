"""The headings above groups, once a person has put the groups in another order."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from rooms.manifestation.organising.material import Group


def with_whole_chapters(groups: list[Group], depth: int = 0) -> list[Group]:
    """No heading opens twice. It stays over a run that has most of its groups, and the others rise out of it."""
    runs = [(name, list(run)) for name, run in groupby(groups, key=lambda group: _chapter(group, depth))]
    sizes: dict[str, int] = defaultdict(int)
    for name, run in runs:
        sizes[name] += len(run)
    whole = []
    for name, run in runs:
        if not any(group.parents[depth:] for group in run):
            whole += run
        elif 2 * len(run) > sizes[name]:
            whole += with_whole_chapters(run, depth + 1)
        else:
            whole += [replace(group, parents=group.parents[:depth]) for group in run]
    return whole


def _chapter(group: Group, depth: int) -> str:
    """A chapter's opening notes are a group with its name."""
    path = (*group.parents, group.label)
    return path[depth] if depth < len(path) else ""
