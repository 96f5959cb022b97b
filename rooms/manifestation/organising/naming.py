"""Names clusters by meaning: with the key phrase, or else the common subject, that is nearest to their notes."""

from collections.abc import Callable, Sequence

import numpy as np

from loomworks.inference.local import Vectors, unit
from loomworks.language.words import FUNCTION_WORDS, plain_words
from rooms.manifestation.organising.clustering import largest_topic
from rooms.manifestation.organising.labels import ASSORTED, Labeller, subject_of
from rooms.manifestation.organising.material import MAX_LABEL, Note
from rooms.manifestation.organising.words import capitalised

EmbedTexts = Callable[[Sequence[str]], Vectors]

FEELINGS = ("encouragement and support", "goals and motivation")
SUBJECTS = (
    *("family", "friends", "health and fitness", "sport", "travel", "the outdoors", "pets", "food and cooking"),
    *("art", "music", "books and writing", "films and television", "games", "hobbies", "home", "fashion", "cars"),
    *("community and volunteering", "politics", "faith", *FEELINGS),
    *("work and career", "education", "business", "money", "marketing", "customers", "technology", "design"),
    *("research", "hiring", "legal matters", "security", "safety", "maintenance", "suppliers"),
)
LEAST_SHARE = 0.15  # Of a cluster's notes, for a phrase to speak for it.
LEAST_SCORE = 0.38
# A subject is never as close as a phrase taken from the notes, and has no share of them to add to its score.
SUBJECT_ALLOWANCE = 0.13
# How much of what all of a person's notes have in common is taken away, to leave what sets a cluster apart.
CONTRAST = 0.7


class Namer:
    """`meaning` has a row for each note of the pool."""

    def __init__(self, pool: list[Note], meaning: Vectors, labeller: Labeller, embed: EmbedTexts) -> None:
        self.rows = {note: row for row, note in enumerate(pool)}
        self.meaning, self.labeller, self.embed = meaning, labeller, embed
        self.subjects = dict(zip(SUBJECTS, embed(SUBJECTS), strict=True)) if _is_english(pool) else {}
        about = np.array([subject_of(note, labeller.names) for note in pool])
        self.usual = {name: meaning[about == name].mean(axis=0) for name in labeller.people}
        self.usual[""] = meaning.mean(axis=0)
        self.room = 3 * largest_topic(len(pool))
        self.sizes: dict[str, int] = {}

    def label(self, notes: list[Note]) -> tuple[str, list[str]]:
        """As `Labeller.label`, but clusters about the same thing get the same label, while they fit in one group."""
        owner, shares = self.labeller.owner(notes), self.labeller.shares(notes)
        choices = self._ranked(notes, owner, shares) or ([ASSORTED] if owner and self.subjects else [])
        for choice in choices:
            label = capitalised(f"{owner}: {choice}" if owner else choice)[:MAX_LABEL]
            if label not in self.labeller.used or self.sizes.get(label, self.room) + len(notes) <= self.room:
                self.labeller.used.add(label)
                self.sizes[label] = self.sizes.get(label, 0) + len(notes)
                return label, list(shares)
        return self.labeller.label(notes)

    def _ranked(self, notes: list[Note], owner: str, shares: dict[str, float]) -> list[str]:
        centre = unit(self.meaning[[self.rows[note] for note in notes]].mean(axis=0) - CONTRAST * self.usual[owner])
        offered = {subject: (vector, SUBJECT_ALLOWANCE) for subject, vector in self.subjects.items()}
        phrases = [phrase for phrase, share in shares.items() if share >= LEAST_SHARE]
        for phrase, vector in zip(phrases, self.embed(phrases) if phrases else (), strict=True):
            offered[phrase] = (vector, shares[phrase] / 2)
        scores = {name: float(vector @ centre) + allowance for name, (vector, allowance) in offered.items()}
        return [name for name in sorted(scores, key=lambda name: -scores[name])[:3] if scores[name] >= LEAST_SCORE]


def _is_english(notes: list[Note]) -> bool:
    words = [word.casefold() for note in notes[:200] for word in plain_words(note.undated)]
    return 5 * sum(word in FUNCTION_WORDS for word in words) > len(words)
