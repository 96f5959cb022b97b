"""Names groups by their key phrases: frequent in the group, and rare outside it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from loomworks.language.dates import ENGLISH_MONTH
from loomworks.language.words import FUNCTION_WORDS, plain_words, without_links
from rooms.manifestation.organising.material import MAX_LABEL, Note
from rooms.manifestation.organising.words import capitalised, stem

Phrase = tuple[str, ...]
ASSORTED = "other notes"
FEW_NOTES = 20

# With no tagger, a noun phrase is known by the word before it.
_BEFORE_A_NOUN = frozenset(
    re.findall(r"\S+", "a an the his her their its our my your own of for in on at with about from through new")
)
VAGUE = frozenset(
    stem(word)
    for word in re.findall(
        r"\S+",
        """thing way time lot kind day week month year today tomorrow yesterday last next new good great best recent
        part importance conversation mention express believe feel find make get take go use keep say tell ask want
        need help give show share look try start enjoy love like think see know appreciate acknowledge able various
        first two three different special specific current photo picture bring stay reminder
        following late early item discussion""",
    )
)
_PAST = re.compile(r"[^e]ed$|^(?:won|lost|went|held|built|met|ran|left)$")
_CLAUSE = re.compile(r"[,;:.!?()\[\]\"“”—。，、]")
_SUBJECT = re.compile(r"([A-Z][a-z]+)(?:['’]s)?\b")


def source_title(name: str) -> str:
    """A file's name as a heading: "site_survey.pdf" becomes "Site survey"."""
    bare = PurePath(name).stem if re.search(r"\.[A-Za-z][A-Za-z0-9]{1,4}$", name) else name
    return capitalised(re.sub(r"_+|(?<=[a-z])-(?=[a-z])", " ", bare).strip())[:MAX_LABEL] or "Notes"


def series_name(name: str) -> str:
    """What the instalments of one record have in common: "minutes" for "minutes-2024-03"."""
    return re.sub(rf"{ENGLISH_MONTH}|[\d\W_]+", "", name).casefold()


def proper_names(notes: list[Note]) -> frozenset[str]:
    """Words that are capitalised in mid-sentence and never written in lower case."""
    inside: set[str] = set()
    lower: set[str] = set()
    for note in notes:
        inside.update(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", note.undated))
        lower.update(re.findall(r"\b[a-z]+\b", without_links(note.undated)))
    return frozenset(word for word in inside if word.lower() not in lower)


def subject_of(note: Note, names: frozenset[str]) -> str:
    match = _SUBJECT.match(note.undated)
    return match[1] if match and match[1] in names else ""


class Labeller:
    """Labels the clusters of one pool of notes, never giving the same label twice."""

    def __init__(self, pool: list[Note]) -> None:
        self.size = len(pool)
        self.names = proper_names(pool)
        subjects = Counter(subject_of(note, self.names) for note in pool)
        # The people whom the pool is about say whose topic it is, and are not the topic.
        self.people = {name for name, count in subjects.items() if name and count >= max(3, self.size / 20)}
        self.spellings: dict[Phrase, Counter[str]] = defaultdict(Counter)
        self.as_noun: Counter[Phrase] = Counter()
        self.phrases = {note.id: set(self._read(note.undated)) for note in pool}
        self.overall = Counter(phrase for phrases in self.phrases.values() for phrase in phrases)
        self.used: set[str] = set()

    def label(self, notes: list[Note]) -> tuple[str, list[str]]:
        """The label, and the key phrases behind it."""
        best, typical = self._key_phrases(notes)
        phrases = [self._spelt(phrase) for phrase in best]
        owner = f"{name}: " if (name := self.owner(notes)) else ""
        choices = [
            " and ".join(phrases[:typical]) or (owner and ASSORTED),
            *(f"{phrases[0]} and {other}" for other in phrases[2:]),
        ]
        choices = [choice or "general" for choice in choices]
        choices += [f"{choices[0]} ({n})" for n in range(2, len(self.used) + 3)]
        label = next(text for choice in choices if (text := capitalised(owner + choice)[:MAX_LABEL]) not in self.used)
        self.used.add(label)
        return label, phrases

    def ignore_phrases_in(self, share: float) -> None:
        """Those that so many of the pool's notes have."""
        common = {phrase for phrase, count in self.overall.items() if count > max(share * self.size, FEW_NOTES)}
        self.phrases = {note_id: phrases - common for note_id, phrases in self.phrases.items()}

    def owner(self, notes: list[Note]) -> str:
        """The person whom nearly all of them are about, if there is one."""
        subject, count = Counter(subject_of(note, self.names) for note in notes).most_common(1)[0]
        return subject if subject in self.people and count >= 0.8 * len(notes) else ""

    def shares(self, notes: list[Note]) -> dict[str, float]:
        """Each key phrase that serves as a noun, with the share of the notes that have it."""
        return {
            self._spelt(phrase): sum(phrase in self.phrases[note.id] for note in notes) / len(notes)
            for phrase in self._key_phrases(notes)[0]
            if 6 * self.as_noun[phrase] >= self.overall[phrase]
        }

    def _spelt(self, phrase: Phrase) -> str:
        """A heading reads better in the plural, where the notes often use it."""
        spellings = self.spellings[phrase]
        return max(spellings, key=lambda spelt: spellings[spelt] * (4 if re.search(r"[^su]s$", spelt) else 1))

    def has_a_topic(self, notes: list[Note]) -> bool:
        """Whether enough of them share a phrase, or are about the pool's people, for a label to mean something."""
        if 2 * sum(subject_of(note, self.names) in self.people for note in notes) > len(notes):
            return True
        counts = Counter(phrase for note in notes for phrase in self.phrases[note.id])
        return max(counts.values(), default=0) >= max(2 if len(notes) < 3 else 3, 0.3 * len(notes))

    def _read(self, text: str) -> Iterator[Phrase]:
        for clause in _CLAUSE.split(without_links(text, ",")):
            words = plain_words(clause)
            for start in range(len(words)):
                before = words[start - 1].casefold() if start else ""
                for end in range(start + 1, min(start + 3, len(words)) + 1):
                    if not self._is_topical(words[end - 1]):
                        break
                    if end - start > 1 and _PAST.search(words[end - 1]):
                        break
                    phrase = tuple(stem(word) for word in words[start:end])
                    spelt = [
                        word if word in self.names or not word.istitle() else word.lower() for word in words[start:end]
                    ]
                    noun = before in _BEFORE_A_NOUN or before.endswith(("'s", "’s"))
                    after = words[end].casefold() if end < len(words) else "and"
                    whole = after in FUNCTION_WORDS or after.endswith(("ed", "ing", "ly"))
                    self.as_noun[phrase] += noun and whole
                    # In "Ana plans a visit", "plans" is a verb and no plural.
                    self.spellings[phrase][" ".join(spelt)] += 0 if before.title() in self.people else 1 + 2 * noun
                    yield phrase

    def _is_topical(self, word: str) -> bool:
        if word.casefold() in FUNCTION_WORDS or stem(word) in VAGUE or re.search(r"['’]|^\d|ly$", word):
            return False
        return word not in self.people and (len(word) > 2 or not word.islower()) and len(word) < 40

    def _key_phrases(self, notes: list[Note]) -> tuple[list[Phrase], int]:
        """The best few, and how many of them are in enough of the notes to stand in a label."""
        counts = Counter(phrase for note in notes for phrase in self.phrases[note.id])

        def score(phrase: Phrase) -> float:
            count = counts[phrase]
            rarity = math.log(1 + self.size / self.overall[phrase])
            nounness = min(1.0, 0.05 + 1.5 * self.as_noun[phrase] / self.overall[phrase])
            length = (1.0, 1.7, 1.5)[len(phrase) - 1] if count > 1 else 0.4
            return count * rarity * nounness * length * (count / self.overall[phrase]) ** 0.3

        chosen: list[Phrase] = []
        for phrase in sorted(counts, key=lambda phrase: (-score(phrase), phrase)):
            if not any(set(phrase) & set(other) for other in chosen):
                chosen.append(phrase)
            if len(chosen) == 4:
                break
        typical = [phrase for phrase in chosen if counts[phrase] >= len(notes) / 8][:2]
        if len(typical) == 2 and score(typical[1]) < score(typical[0]) / 3:
            typical.pop()
        if not typical and not any(subject_of(note, self.names) in self.people for note in notes):
            typical = chosen[:2]
        return typical + [phrase for phrase in chosen if phrase not in typical], len(typical)
