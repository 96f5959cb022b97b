"""Labels become a document's headings, so they may say nothing that the notes beneath them do not."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from loomworks.inference.comparison.statements import check_particulars
from rooms.manifestation.organising.labels import Labeller
from rooms.manifestation.organising.material import Group, Note, words_of
from rooms.manifestation.organising.themes import GENERAL, THEMES
from rooms.manifestation.organising.words import stems

PLAIN_WORDS = frozenset(stems(" ".join([GENERAL, "Introduction", *THEMES])))


def is_supported(heading: str, notes: Iterable[Note]) -> bool:
    """Whether a heading that the model wrote brings in no date, number or name of its own."""
    first, space, rest = heading.partition(" ")
    opened = (first.lower() if first.istitle() else first) + space + rest
    known = (text for note in notes for text in (note.text, note.source_name, *note.heading))
    return check_particulars(text=opened, evidence="\n".join(["I", *known])) is None


def renamed(group: Group) -> Group:
    label, _ = Labeller(group.notes).label(group.notes)
    return replace(group, label=label, rationale="Named by its key phrases.", parents=())


def without_echoes(groups: list[Group], absent: Collection[Note]) -> list[Group]:
    """Replaces each label that has a word found only in the absent notes, unless a person wrote it."""
    if not absent:
        return groups
    theirs = words_of(absent) - words_of(note for group in groups for note in group.notes)
    vetted = []
    for group in groups:
        if theirs.intersection(stems(group.label)) and not group.named_by_person:
            vetted.append(renamed(group))
        else:
            vetted.append(replace(group, parents=()) if theirs.intersection(stems(" ".join(group.parents))) else group)
    return vetted


def without_notes(groups: list[Group], barred: set[Note]) -> list[Group]:
    """Takes notes out, along with any label that may have been made from them, in their words or in others."""
    kept = []
    for group in groups:
        if not (notes := [note for note in group.notes if note not in barred]):
            continue
        left = replace(group, notes=notes)
        suspect = len(notes) < len(group.notes) and not set(stems(group.label)) <= words_of(notes) | PLAIN_WORDS
        kept.append(renamed(left) if suspect and not group.named_by_person else left)
    # The model sees all the notes at once, so any label of its may echo one from another group.
    return without_echoes(kept, barred)
