"""Organises with no model: documents keep their headings and order, and loose facts are clustered by topic."""

import statistics
from collections import Counter, defaultdict
from itertools import groupby
from uuid import UUID

from rooms.manifestation.organising.clustering import WORD_DIMENSIONS, Embed, cluster, largest_topic, vectors_of
from rooms.manifestation.organising.labels import ASSORTED, Labeller, series_name, source_title
from rooms.manifestation.organising.material import FRONT_MATTER, MAX_LABEL, Group, Note, in_time_order, owner_of, runs
from rooms.manifestation.organising.naming import EmbedTexts, Namer
from rooms.manifestation.organising.themes import GENERAL, by_theme, theme_of

LONGEST_FACT = 280
PASSAGES_IN_A_PART = 20
SHORTEST_SERIES = 3
MOST_BY_THEME = 150


def organise(notes: list[Note], embed: Embed, embed_texts: EmbedTexts | None = None) -> list[Group]:
    by_source: dict[UUID | None, list[Note]] = defaultdict(list)
    for note in sorted(notes, key=lambda note: note.number):
        by_source[note.source_id].append(note)
    loose = by_source.pop(None, [])
    sources = [sorted(own, key=lambda note: note.place) for own in by_source.values()]
    series = Counter(series_name(own[0].source_name) for own in sources if _is_facts(own))
    several = (
        sum(not _is_facts(own) or series[series_name(own[0].source_name)] < SHORTEST_SERIES for own in sources) > 1
    )

    groups: list[Group] = []
    for own in sources:
        parents = (source_title(own[0].source_name),) if several else ()
        if any(note.heading for note in own):
            groups += _by_heading(own, parents)
        elif not _is_facts(own):
            groups += _in_parts(own, parents)
        elif series[series_name(own[0].source_name)] >= SHORTEST_SERIES:
            # "Day 1", "Day 2"… are instalments of one record, which reads better by topic than by day.
            loose += own
        elif len(own) <= largest_topic(len(notes)):
            groups.append(_whole_source(own))
        else:
            groups += _by_topic(own, embed, embed_texts, parents)
    return groups + _by_topic(loose, embed, embed_texts, ())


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
            opening = list(run)
            untitled = FRONT_MATTER if all(note.fields for note in opening) else "Introduction"
            label = next(iter(tops))[:MAX_LABEL] if titled else parents[0] if parents else untitled
            groups.append(Group(label, opening, f"The opening of {name}."))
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


def _by_topic(notes: list[Note], embed: Embed, embed_texts: EmbedTexts | None, parents: tuple[str, ...]) -> list[Group]:
    if not notes:
        return []
    labeller = Labeller(notes)
    if len(notes) <= largest_topic(len(notes)) and not labeller.has_a_topic(notes):
        return [Group(GENERAL, in_time_order(notes), "Too few notes to divide by topic.", parents)]
    vectors = vectors_of(notes, embed)
    meaning = vectors[:, :-WORD_DIMENSIONS]
    namer = Namer(notes, meaning, labeller, embed_texts) if embed_texts and meaning.size else labeller
    topics = [[notes[row] for row in rows] for rows in cluster(vectors)]
    assorted = [note for topic in topics if not labeller.has_a_topic(topic) for note in topic]
    if len(assorted) > MOST_BY_THEME or 2 * sum(theme_of(note) != GENERAL for note in assorted) <= len(assorted):
        assorted = []
    named: dict[str, Group] = {}
    for topic in topics:
        if not assorted or labeller.has_a_topic(topic):
            label, phrases = namer.label(topic)
            why = f"Close in meaning. Key phrases: {', '.join(phrases)}." if phrases else "Close in meaning."
            group = named.setdefault(label, Group(label, [], why, parents))
            group.notes = in_time_order(group.notes + topic)
    return by_theme(assorted, parents) + sorted(named.values(), key=_reading_order)


def _reading_order(group: Group) -> tuple[str, bool, int]:
    """One person's topics go together; within them, and for the rest, the earliest topic comes first."""
    return owner_of(group) or "\uffff", group.label.endswith(ASSORTED), group.notes[0].number
