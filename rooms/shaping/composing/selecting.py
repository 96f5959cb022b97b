"""Which of a snapshot's notes a draft may use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from rooms.manifestation.organising.labels import Labeller
from rooms.manifestation.organising.material import Group, Note, words_of
from rooms.manifestation.organising.words import stems

PLAIN_LABELS = frozenset(stems("General Introduction"))


class Words:
    """Phrases to look for. A note matches one when its text or headings have all its words, in any inflection."""

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases = [phrase.strip() for phrase in phrases if phrase.strip()]
        self.numbers = {int(phrase[1:]) for phrase in phrases if re.fullmatch(r"#[0-9]{1,9}", phrase)}
        self.unspaced = [phrase.casefold() for phrase in phrases if not phrase.isascii()]
        self.phrases = [wanted for phrase in phrases if phrase[0] != "#" and (wanted := frozenset(stems(phrase)))]

    def __bool__(self) -> bool:
        return bool(self.numbers or self.phrases)

    def match(self, note: Note, label: str = "") -> bool:
        if note.number in self.numbers or any(phrase in note.text.casefold() for phrase in self.unspaced):
            return True
        # A label made of key phrases describes a group loosely, so only a document's own headings count.
        around = note.stems.union(stems(" ".join((*note.heading, label)))) if note.heading else note.stems
        return any(phrase <= around for phrase in self.phrases)


@dataclass
class Selection:
    """An empty field selects everything."""

    words: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    forces: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Selection":
        return cls(**{name: list(stored.get(name) or []) for name in cls.__dataclass_fields__})

    def apply(self, groups: list[Group]) -> list[Group]:
        wanted, unwanted = Words(self.words), Words(self.without)
        sources = [name.casefold() for name in self.sources]

        def takes(note: Note, label: str) -> bool:
            return (
                (not wanted or wanted.match(note, label))
                and not (unwanted and unwanted.match(note, label))
                and (not self.forces or note.force in self.forces)
                and (not sources or any(name in note.source_name.casefold() for name in sources))
            )

        kept = [replace(group, notes=[note for note in group.notes if takes(note, group.label)]) for group in groups]
        return [group for group in kept if group.notes]


def without_notes(groups: list[Group], barred: set[Note]) -> list[Group]:
    """Takes notes out, along with any label that may have been made from their words."""
    if not barred:
        return groups
    theirs = words_of(barred) - words_of(note for group in groups for note in group.notes if note not in barred)
    kept = []
    for group in groups:
        if not (notes := [note for note in group.notes if note not in barred]):
            continue
        label = set(stems(group.label))
        # The model sees all the notes at once, so any label of its may echo one from another group.
        suspect = label & theirs or (len(notes) < len(group.notes) and not label <= words_of(notes) | PLAIN_LABELS)
        parents = () if theirs.intersection(stems(" ".join(group.parents))) else group.parents
        if suspect and not group.named_by_person:
            group, parents = replace(group, label=Labeller(notes).label(notes)[0]), ()
        kept.append(replace(group, notes=notes, parents=parents))
    return kept
