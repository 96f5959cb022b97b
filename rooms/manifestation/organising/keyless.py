"""Organises with no model: documents keep their headings and order, and loose facts are clustered by topic."""

import re
import statistics
from collections import Counter, defaultdict
from itertools import groupby
from uuid import UUID

from rooms.manifestation.organising.clustering import Embed, cluster, largest_topic, vectors_of
from rooms.manifestation.organising.dates import MONTH
from rooms.manifestation.organising.labels import Labeller, source_title
from rooms.manifestation.organising.material import MAX_LABEL, Group, Note, in_time_order, runs

LONGEST_FACT = 280
PASSAGES_IN_A_PART = 20
SHORTEST_SERIES = 3


def organise(notes: list[Note], embed: Embed) -> list[Group]:
    by_source: dict[UUID | None, list[Note]] = defaultdict(list)
    for note in sorted(notes, key=lambda note: note.number):
        by_source[note.source_id].append(note)
    loose = by_source.pop(None, [])
    sources = [sorted(own, key=lambda note: note.place) for own in by_source.values()]
    series = Counter(_series_name(own) for own in sources if _is_facts(own))
    several = sum(not _is_facts(own) or series[_series_name(own)] < SHORTEST_SERIES for own in sources) > 1

    groups: list[Group] = []
    for own in sources:
        parents = (source_title(own[0].source_name),) if several else ()
        if any(note.heading for note in own):
            groups += _by_heading(own, parents)
        elif not _is_facts(own):
            groups += _in_parts(own, parents)
        elif series[_series_name(own)] >= SHORTEST_SERIES:
            # "Day 1", "Day 2"… are instalments of one record, which reads better by topic than by day.
            loose += own
        elif len(own) <= largest_topic(len(notes)):
            groups.append(_whole_source(own))
        else:
            groups += _by_topic(own, embed, parents)
    return groups + _by_topic(loose, embed, ("Other notes",) if groups and len(loose) > 7 else ())


def _series_name(notes: list[Note]) -> str:
    return re.sub(rf"{MONTH}|[\d\W_]+", "", notes[0].source_name).casefold()


def _is_facts(notes: list[Note]) -> bool:
    """Short statements that stand alone, as against running text whose order matters."""
    if any(note.heading for note in notes):
        return False
    if sum(bool(note.stamp) for note in notes) >= 0.8 * len(notes):
        return True
    plain = not any(note.layout or note.locator for note in notes)
    return plain and statistics.median(len(note.text) for note in notes) <= LONGEST_FACT


def _whole_source(notes: list[Note]) -> Group:
    name = notes[0].source_name
    return Group(source_title(name), notes, f"Everything from {name}, in its own order.")


def _by_heading(notes: list[Note], parents: tuple[str, ...]) -> list[Group]:
    name = notes[0].source_name
    tops = {note.heading[0] for note in notes if note.heading}
    titled = len(tops) == 1
    groups = []
    for heading, run in groupby(notes, key=lambda note: note.heading):
        if heading:
            path = tuple(part[:MAX_LABEL] for part in (heading if titled else parents + heading))
            groups.append(Group(path[-1], list(run), f"Under this heading in {name}.", path[:-1]))
        else:
            label = next(iter(tops))[:MAX_LABEL] if titled else parents[0] if parents else "Introduction"
            groups.append(Group(label, list(run), f"The opening of {name}."))
    return groups


def _in_parts(notes: list[Note], parents: tuple[str, ...]) -> list[Group]:
    passages = runs(notes)
    if len(passages) <= PASSAGES_IN_A_PART:
        return [_whole_source(notes)]
    size = -(-len(passages) // -(-len(passages) // (PASSAGES_IN_A_PART // 2)))
    labeller = Labeller(notes)
    parts = [[note for run in passages[at : at + size] for note in run] for at in range(0, len(passages), size)]
    why = f"Consecutive passages of {notes[0].source_name}, which has no headings."
    return [Group(labeller.label(part)[0], part, why, parents) for part in parts]


def _by_topic(notes: list[Note], embed: Embed, parents: tuple[str, ...]) -> list[Group]:
    if not notes:
        return []
    labeller = Labeller(notes)
    groups = []
    for rows in cluster(vectors_of(notes, embed)) if len(notes) > largest_topic(len(notes)) else [range(len(notes))]:
        members = in_time_order([notes[row] for row in rows])
        label, phrases = labeller.label(members)
        why = f"Close in meaning. Key phrases: {', '.join(phrases)}." if phrases else "Close in meaning."
        groups.append(Group(label, members, why, parents))
    if len(groups) == 1 and len(notes) > 1 and not _share_a_word(notes):
        return [Group("General", groups[0].notes, "Too few notes to divide by topic.", parents)]
    # One person's topics go together; within them, and for the rest, the earliest topic comes first.
    return sorted(groups, key=lambda group: (_owner(group) or "\uffff", group.notes[0].number))


def _share_a_word(notes: list[Note]) -> bool:
    counts = Counter(stem for note in notes for stem in note.stems)
    return max(counts.values(), default=0) > len(notes) / 2


def _owner(group: Group) -> str:
    return group.label.partition(": ")[0] if ": " in group.label else ""
