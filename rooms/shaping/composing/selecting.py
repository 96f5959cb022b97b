"""Which of a snapshot's notes a draft may use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from rooms.manifestation.organising.material import Group, Note, continues
from rooms.manifestation.organising.words import stems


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
        # A label made of key phrases describes a group loosely, so only a document's own headings count,
        # and for minutes, which are grouped across their headings, the note's own subject.
        label = note.subject if note.day else label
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


def with_nested_items(marked: set[Note], notes: list[Note]) -> set[Note]:
    """An item's text opens with the items above it, so hiding one means hiding those nested under it."""
    sources = {note.source_id for note in marked if note.form == "item"}
    found = set(marked)
    parent: Note | None = None
    for note in sorted((n for n in notes if n.source_id in sources), key=lambda n: (str(n.source_id), n.place)):
        if parent and continues(parent, note) and note.layout.get("depth", 0) > parent.layout.get("depth", 0):
            found.add(note)
        else:
            parent = note if note in marked else None
    return found
