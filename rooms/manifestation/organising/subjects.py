"""Minutes are written meeting by meeting, and read better subject by subject."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from uuid import UUID

import numpy as np

from loomworks.inference.local import Vectors, unit
from loomworks.language.dates import find_dates
from rooms.manifestation.organising.clustering import Embed, cluster, vectors_of
from rooms.manifestation.organising.labels import Labeller, series_name
from rooms.manifestation.organising.material import MAX_LABEL, Group, Note, continues
from rooms.manifestation.organising.words import capitalised
from rooms.memory.readings.reader.days import OCCASION
from rooms.memory.readings.reader.subjects import subject_key

FEWEST_MEETINGS = 3
MOSTLY = 0.8
EVERY_MEETING = 0.2  # A phrase in this share of the notes, such as "the committee", sets no group apart.
LONGEST_FORMALITY = 60  # Characters. A name on a list of those present, or a line of an agenda.
ROUTINE = "Routine entries"
# Notes that stay together: an item of business, or a list item with those nested under it.
Item = list[Note]


def minutes_among(notes: list[Note]) -> set[UUID]:
    """The sources that record meetings. A manual or a decision record may be dated too, but is one text."""
    dated = [own for own in _by(notes, lambda note: note.source_id) if own[0].source_id and _is_dated(own)]
    series = Counter(series_name(own[0].source_name) for own in dated)
    found = [
        own
        for own in dated
        if _has_several_days(own) or _names_a_meeting(own) or series[series_name(own[0].source_name)] > 1
    ]
    if len({note.day for own in found for note in own if note.day}) < FEWEST_MEETINGS:
        return set()
    return {own[0].source_id for own in found if own[0].source_id}


def by_subject(notes: list[Note], embed: Embed) -> list[Group]:
    """Subjects that came back, the most frequent first; then the rest by meaning; then what every meeting repeats."""
    notes = sorted(notes, key=_as_said)
    recurring = sorted(_recurring(notes), key=lambda own: -_days(own))
    groups = [Group(_name(own), own, f"Came up on {_days(own)} days.") for own in recurring]
    placed = {note for own in recurring for note in own}
    formal = [own for own in _by((n for n in notes if n not in placed and not n.subject), _section) if _is_formal(own)]
    placed.update(note for own in formal for note in own)
    routine = [note for note in notes if note.boilerplate and note not in placed]
    groups += _by_meaning([note for note in notes if note not in placed and not note.boilerplate], embed)
    groups += [Group(own[0].heading[-1][:MAX_LABEL], own, "Under this heading, meeting by meeting.") for own in formal]
    return groups + ([Group(ROUTINE, routine, "Lines that say nothing of their own.")] if routine else [])


def join_subjects(groups: list[Group], new: list[Note], embed: Embed, *, promote: bool) -> list[Note]:
    """Adds a later meeting's notes to the groups that hold its subjects. Returns those that need groups of their own.

    With `promote`, a subject that has now come back leaves the group where its one mention was put.
    """
    old = [note for group in groups for note in group.notes]
    named = {subject_key(group.label) for group in groups}
    come_back = {_key(own[0]) for own in _recurring(old + new)} & {_key(note) for note in new}
    rising = come_back - named if promote else set()
    homes: dict[str, Counter[int]] = defaultdict(Counter)
    for at, group in enumerate(groups):
        for note in group.notes:
            homes[_place_mark(note, group)][at] += 1
        group.notes = [note for note in group.notes if _key(note) not in rising]
    homes.pop("", None)
    left, strays = [note for note in old + new if _key(note) in rising], []
    for item in _items(sorted((note for note in new if _key(note) not in rising), key=_as_said)):
        first = item[0]
        marks = [_key(first)] if first.subject else [f"§{_section(first)}", ROUTINE * first.boilerplate]
        if home := next((homes[mark] for mark in marks if mark in homes), None):
            groups[home.most_common(1)[0][0]].notes += item
        else:
            strays.append(item)
    # A subject's own group takes nothing that is merely like it.
    mixed = [group for group in groups if group.notes and not _place_mark(group.notes[0], group).startswith("§")]
    mixed = [group for group in mixed if group.label != ROUTINE and not _is_one_subject(group.notes)]
    if mixed and strays:
        centres = _centres([*(group.notes for group in mixed), *strays], embed)
        for item, nearest in zip(strays, (centres[len(mixed) :] @ centres[: len(mixed)].T).argmax(axis=1), strict=True):
            mixed[nearest].notes += item
    return left + ([] if mixed else [note for item in strays for note in item])


def _place_mark(note: Note, group: Group) -> str:
    """What a later note must share with this one to be put beside it."""
    if note.subject:
        return _key(note)
    return ROUTINE if group.label == ROUTINE else f"§{_section(note)}" * (note.heading[-1:] == (group.label,))


def _by(notes: Iterable[Note], key: Callable[[Note], object]) -> list[list[Note]]:
    found: dict[object, list[Note]] = defaultdict(list)
    for note in notes:
        found[key(note)].append(note)
    return list(found.values())


def _is_dated(notes: list[Note]) -> bool:
    """A diary, in which each line opens with its own day, is a list of facts and is clustered as one."""
    return sum(bool(note.day and not note.stamp) for note in notes) >= MOSTLY * len(notes)


def _has_several_days(notes: list[Note]) -> bool:
    days = Counter(note.day for note in notes if note.form != "row")
    return 2 * days.total() > len(notes) and max(days.values()) < MOSTLY * days.total()


def _names_a_meeting(notes: list[Note]) -> bool:
    """With its day, so that "Update the database" is none."""
    titles = (notes[0].source_name.replace("_", " "), *notes[0].heading[:1])
    return any(OCCASION.search(title) and find_dates(title) for title in titles)


def _as_said(note: Note) -> tuple[date, str, int, int]:
    return note.day.first if note.day else date.max, note.source_name, note.place, note.number


def _key(note: Note) -> str:
    return subject_key(note.subject)


def _days(notes: list[Note]) -> int:
    return len({note.day for note in notes if note.day})


def _recurring(notes: list[Note]) -> list[list[Note]]:
    return [own for own in _by(notes, _key) if _key(own[0]) and _days(own) > 1]


def _is_one_subject(notes: list[Note]) -> bool:
    return bool(notes[0].subject) and len(set(map(_key, notes))) == 1


def _name(notes: list[Note]) -> str:
    return capitalised(Counter(note.subject for note in notes).most_common(1)[0][0])[:MAX_LABEL]


def _section(note: Note) -> str:
    return note.heading[-1].casefold().strip(" :") if note.heading else ""


def _is_formal(notes: list[Note]) -> bool:
    is_short = statistics.median(len(note.body) for note in notes) <= LONGEST_FORMALITY
    return bool(notes[0].heading) and is_short and _days(notes) >= FEWEST_MEETINGS


def _items(notes: list[Note]) -> list[Item]:
    items: list[Item] = []
    for note in notes:
        last = items[-1][-1] if items else None
        if last and (last.source_id, last.day, _key(last)) == (note.source_id, note.day, _key(note)):
            is_listed = continues(last, note) and bool(note.lead_in or note.layout.get("depth") or note.form == "row")
            introduces = last.heading == note.heading and last.text.endswith(":")
            if note.subject or is_listed or introduces:
                items[-1].append(note)
                continue
        items.append([note])
    return items


def _centres(items: list[Item], embed: Embed) -> Vectors:
    vectors = vectors_of([note for item in items for note in item], embed)
    return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, items[:-1])])))


def _by_meaning(notes: list[Note], embed: Embed) -> list[Group]:
    if not (items := _items(notes)):
        return []
    labeller, groups = Labeller(notes), []
    labeller.ignore_phrases_in(EVERY_MEETING)
    for rows in cluster(_centres(items, embed)):
        own = [note for row in rows for note in items[row]]
        label, phrases = labeller.label(own)
        why = f"Close in meaning. Key phrases: {', '.join(phrases)}." if phrases else "Close in meaning."
        groups.append(Group(label, own, why))
    return groups
