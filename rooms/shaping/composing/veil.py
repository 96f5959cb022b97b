"""What an outside reader must not see: internal notes, and the names that stand over them.

A heading, a group's label or a file's name can give away the note beneath it: "Falcon takeover". Such a name is shown
only if its words are public anyway, in the other notes beneath it or in names that stand over no internal note.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from loomworks.language.dates import without_dates
from rooms.manifestation.organising.labels import source_title
from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.vetting import PLAIN_WORDS, renamed
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.selecting import with_nested_items

# A source, and a path of headings in it. The empty path is the whole source.
Place = tuple[UUID | None, tuple[str, ...]]
# They name a part of any document, and say nothing of its subject.
PART_WORDS = frozenset(stems("Actions Agenda Decisions Meeting Minutes Notes Progress Requirements Summary Updates"))


@dataclass
class Veil:
    notes: set[Note] = field(default_factory=set)
    # For each name that is hidden, those of its words that are not public.
    telling: set[frozenset[str]] = field(default_factory=set)
    places: set[Place] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    # A list's lead-in rests on its first item, but is public while any item is.
    public_lead_ins: set[str] = field(default_factory=set)
    public_texts: dict[UUID, str] = field(default_factory=dict)

    def gives_away(self, name: str, beneath: Iterable[str] = ()) -> bool:
        """Whether a name has the telling words of a hidden one, and the texts beneath it do not."""
        words = set(stems(name)) if self.telling else set()
        found = [telling for telling in self.telling if telling <= words]
        said = set(stems(" ".join(beneath))) if found else set()
        return any(not telling <= said for telling in found)

    def hides_source(self, source_id: UUID | None) -> bool:
        return (source_id, ()) in self.places

    def shown_heading(self, source_id: UUID | None, heading: Sequence[str]) -> tuple[str, ...]:
        path = tuple(heading)
        return tuple(name for depth, name in enumerate(path, 1) if (source_id, path[:depth]) not in self.places)

    def drawn_over(self, groups: list[Group]) -> list[Group]:
        """Takes the hidden names off groups of public notes, so that no composer and no model can use them."""
        return [self._over_group(group) for group in groups] if self.telling else groups

    def _over_group(self, group: Group) -> Group:
        texts = [note.text for note in group.notes]
        parents = tuple(name for name in group.parents if not self.gives_away(name, texts))
        veiled = replace(group, notes=[self._over_note(note) for note in group.notes], parents=parents)
        if group.label in self.labels or self.gives_away(group.label, texts):
            return replace(renamed(veiled), parents=parents)
        return veiled

    def _over_note(self, note: Note) -> Note:
        name = "" if self.hides_source(note.source_id) else note.source_name
        return replace(note, heading=self.shown_heading(note.source_id, note.heading), source_name=name)


def veil_over(groups: list[Group], marked: Iterable[Place]) -> Veil:
    """`marked` has the place of every internal note, since one that is held or withdrawn can be given away too."""
    notes = [note for group in groups for note in group.notes]
    veil = Veil(with_nested_items({note for note in notes if note.internal}, notes))
    public = [note for note in notes if note not in veil.notes]
    veil.public_lead_ins = {note.lead_in for note in public} - {""}
    veil.public_texts = {note.id: note.text for note in public}
    suspect = {above for place in marked for above in _places_over(*place)}

    beneath: dict[Place, list[Note]] = defaultdict(list)
    for note in public:
        for place in _places_over(note.source_id, note.heading):
            beneath[place].append(note)
    names = {place: _name_words(place, own[0]) for place, own in beneath.items()}
    harmless = PLAIN_WORDS.union(PART_WORDS, *(words for place, words in names.items() if place not in suspect))
    for place in suspect.intersection(beneath):
        if telling := names[place] - harmless - _words_in(beneath[place]):
            veil.places.add(place)
            veil.telling.add(telling)

    secret = _words_in(veil.notes) - _words_in(public) - harmless
    for group in groups:
        if own := [note for note in group.notes if note not in veil.notes]:
            words = frozenset(stems(without_dates(group.label))) - harmless
            if telling := words - _words_in(own) if len(own) < len(group.notes) else words & secret:
                veil.labels.add(group.label)
                veil.telling.add(telling)
    return veil


def _places_over(source_id: UUID | None, heading: tuple[str, ...]) -> Iterator[Place]:
    return ((source_id, heading[:depth]) for depth in range(0 if source_id else 1, len(heading) + 1))


def _name_words(place: Place, note: Note) -> frozenset[str]:
    _, path = place
    # The figures in a file's name are dates and serial numbers, written in too many ways to read.
    name = path[-1] if path else re.sub(r"[\d_-]+", " ", source_title(note.source_name))
    return frozenset(stems(without_dates(name)))


def _words_in(notes: Iterable[Note]) -> set[str]:
    return {stem for note in notes for stem in note.stems}
