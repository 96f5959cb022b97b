"""The entries in one file's notes: by structure first, and then by wording."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loomworks.language.words import plain_words
from rooms.memory.readings.reader import structure
from rooms.memory.readings.reader.boilerplate import boilerplate_of, says_nothing
from rooms.memory.readings.reader.labels import bare
from rooms.memory.readings.reader.notes import Found, Note, Span
from rooms.memory.readings.reader.people import TASKS, is_a_name, owner_in
from rooms.memory.readings.reader.structure import CHECKBOX, DecisionRecord, Place
from rooms.memory.readings.reader.subjects import entry_subject, unlinked
from rooms.memory.readings.reader.wording import FORMALITY, MOVED, Cue, cues_in, outcome_of, reason_in
from rooms.memory.readings.vocabulary import Basis, EntryState, Kind, Outcome

LONGEST_SENTENCE = 1_200
LONGEST_TITLE = 4  # In words.
SHORT_VERDICT = 7  # In words. "Carried unanimously." means nothing without the sentence before it.
COMMITS = re.compile(
    r"\b(?:we(?: will| shall| are going| have|['’]ll|['’]ve| should| are| use)|decided|chosen|chose|will use"
    r"|(?-i:MUST|SHALL|SHOULD|MAY))\b",
    re.I,
)
SUPPOSES = re.compile(r"(?:if|unless|whether|assuming)\b", re.I)
POINTER = re.compile(r"(?:see (?!if|whether|about|to\b)|as (?:above|below)|none(?:\W*$|[,.;:]| [–—-]))", re.I)
DECIDES_A_LIST = re.compile(
    r"\b(?:agreed|resolved|decided|approved)(?: \w+ly)?(?: that| to| the following\b.*| as follows)?:$", re.I
)


@dataclass
class Candidate:
    """An entry, and unless it is certain, the sentence and cue by which the model judges it."""

    found: Found
    sentence: str = ""
    cue: Cue | None = None
    guesses_owner: bool = True  # False where a column gives it.


def candidates_in(
    notes: Sequence[Note], places: Sequence[Place], record: DecisionRecord | None, topics: Sequence[str]
) -> Iterator[list[Candidate]]:
    statements = _statements(notes, places) if record else []
    lists_its_decisions = any(Kind.DECISION in place.kinds for place in places)
    for at, (note, place, topic) in enumerate(zip(notes, places, topics, strict=True)):
        is_to_come = place.agenda and lists_its_decisions and _is_for_decision(note)
        if note.form == "code" or boilerplate_of(note) or is_to_come or _is_a_title(note, notes[at + 1 : at + 2]):
            yield []
        elif record and at in statements:
            yield [Candidate(_recorded(note, record, topic, is_first=at == statements[0]))]
        else:
            marked = list(_marked(note, Place() if record and Kind.DECISION in place.kinds else place))
            for found in marked:
                _complete(note, found, place, topic)
            worded = () if note.cells and marked else _worded(note, place, topic, marked)
            listed = (Candidate(found, guesses_owner=not note.cells) for found in marked)
            yield [*listed, *(each for each in worded if _counts(each, place, record))]


def _is_a_title(note: Note, following: Sequence[Note]) -> bool:
    """A few words with items indented under them, unless they are a task themselves."""
    depth, words = note.layout.get("depth", 0), note.body.lower().split()
    has_items = any(each.layout.get("depth", 0) > depth and CHECKBOX.match(each.body) for each in following)
    return has_items and 0 < len(words) <= LONGEST_TITLE and words[0] not in TASKS and not CHECKBOX.match(note.body)


def _is_for_decision(note: Note) -> bool:
    """On an agenda, "Decision: the new lease" says what is still to be decided."""
    is_labelled = note.body.lower().startswith("decision:")
    return is_labelled and not any(cue.kind == Kind.DECISION for cue in cues_in(note.body[:LONGEST_SENTENCE]))


def _counts(candidate: Candidate, place: Place, record: DecisionRecord | None) -> bool:
    """Where options are weighed or business is listed, "we will" settles nothing."""
    if place.weighing and re.search("consequence|implication", place.labels[0], re.I):
        return candidate.found.kind != Kind.DECISION or candidate.cue is None
    if record and candidate.found.kind == Kind.ACTION and not place.kinds:
        return False
    return candidate.cue is None or not (place.weighing or place.agenda or (record and not place.kinds))


def _statements(notes: Sequence[Note], places: Sequence[Place]) -> list[int]:
    """The notes of a record's decision that commit to something, or else the first. The rest explain."""
    section = [at for at, place in enumerate(places) if Kind.DECISION in place.kinds and notes[at].form != "code"]
    section = [at for at in section if not boilerplate_of(notes[at]) and not notes[at].cells]
    committing = [at for at in section if COMMITS.search(notes[at].body)]
    opening = [at for at in section[:1] if not re.match(r"We (?:discussed|considered|looked)", notes[at].text)]
    return sorted({*opening, *committing}) if not set(committing) & set(section[:2]) else committing


def _recorded(note: Note, record: DecisionRecord, topic: str, *, is_first: bool) -> Found:
    subject = bare(note.heading[0]) if note.heading and not structure.is_label(note.heading[0]) else topic
    found = Found(Kind.DECISION, 0, len(note.text), Basis.STRUCTURE, subject=subject, outcome=record.outcome)
    found.reason = reason_in(note.text, (0, len(note.text)), None)
    found.state = EntryState.SUPERSEDED if record.outcome == Outcome.SUPERSEDED else ""
    found.replaced_by, found.replaces = record.replaced_by, record.replaces if is_first else ""
    return found


def _marked(note: Note, place: Place) -> Iterator[Found]:
    if rows := list(structure.from_row(note, place) if note.cells else ()):
        yield from rows
        return
    markers = list(structure.from_markers(note))
    yield from markers
    box, words = CHECKBOX.match(note.body), plain_words(note.body[:200])
    start = note.start + (box.end() if box else 0)
    if markers or note.cells or says_nothing(note.body) or len(words) < 2:
        return
    if POINTER.match(note.body) or (note.text.endswith(":") and not _is_an_order(note.body)):
        return
    if box and not place.kinds and not place.agenda and _is_a_task(note.text[start:]):
        yield Found(Kind.ACTION, start, len(note.text), Basis.STRUCTURE)
    elif place.kinds and _is_an_item_of_its_section(note, place):
        cued = [cue.kind for cue in cues_in(note.text[start : start + LONGEST_SENTENCE]) if cue.kind in place.kinds]
        kind = Kind.ACTION if box and Kind.ACTION in place.kinds else next(iter(cued), place.kinds[0])
        name, _, task = note.body.partition(": ")
        if kind == Kind.DECISION and is_a_name(name) and task.lower().partition(" ")[0] in TASKS:
            kind = Kind.ACTION
        yield Found(kind, start, len(note.text), Basis.STRUCTURE)
    elif _is_an_order(note.body):
        yield Found(Kind.ACTION, start, len(note.text), Basis.WORDING)
    elif DECIDES_A_LIST.search(note.lead_in) and any(cue.kind == Kind.DECISION for cue in cues_in(note.lead_in)):
        yield Found(Kind.DECISION, 0, len(note.text), Basis.STRUCTURE)


def _is_an_order(words: str) -> bool:
    """As in "Kim: ring the plumber". A capital after the colon would begin what somebody said."""
    name, _, task = words.partition(": ")
    verb, *rest = task.split(" ", 2)
    return verb in TASKS and len(rest) > 1 and rest[0] not in ("on", "of", "is", "was", "from") and is_a_name(name)


def _is_a_task(words: str) -> bool:
    """On a form, a box stands before an answer: "Yes", "Vegetarian", "I accept the terms"."""
    first = plain_words(words[:60].lower()) or [""]
    is_a_phrase = len(first) > 2 and first[0] not in ("i", "yes", "no")
    return first[0] in TASKS or is_a_phrase or bool(owner_in(words[:LONGEST_SENTENCE]))


def _is_an_item_of_its_section(note: Note, place: Place) -> bool:
    """What is indented under an entry is a detail of it. What is indented under a name or a topic is not."""
    if Kind.QUESTION in place.kinds and len(place.kinds) == 1:
        return note.text.rstrip().endswith("?") or bool(re.search(r"open|unresolved|parking", place.labels[0], re.I))
    if re.search("review|status|update", place.labels[0], re.I) and not CHECKBOX.match(note.body):
        first = note.body.lower().partition(" ")[0]  # A review of actions is mostly talk about them.
        if not (first in TASKS or structure.state_in(note.body) or is_a_name(note.body.partition(":")[0])):
            return False
    parent = note.lead_in.rstrip(": ").rpartition(": ")[2]
    return not note.layout.get("depth") or (len(parent.split()) <= LONGEST_TITLE and not CHECKBOX.match(parent))


def _worded(note: Note, place: Place, topic: str, marked: list[Found]) -> Iterator[Candidate]:
    text = unlinked(note.text)
    for number, (start, end) in enumerate(note.sentences):
        sentence = " ".join(text[start : min(end, start + LONGEST_SENTENCE)].split())
        taken = {found.kind for found in marked if found.start < end and start < found.end}
        cues = cues_in(sentence)
        ruled = [cue for cue in cues if cue.kind == Kind.DECISION]
        for cue in cues:
            if cue.kind == Kind.ACTION and not cue.sure and (sentence.endswith(":") or SUPPOSES.match(sentence)):
                continue
            if cue.kind in taken or (taken and not (cue.sure and cue.kind == Kind.ACTION)):
                continue
            if cue.kind in (Kind.RISK, Kind.QUESTION) and any(each.sure for each in ruled):
                continue  # A doubt that is raised and settled in one sentence is not open.
            if (
                cue.kind == Kind.QUESTION
                and cue.name == "asks"
                and (end < len(text.rstrip()) or "speaker" in note.layout)
            ):
                continue  # What follows probably answers it.
            found = Found(cue.kind, start, end, Basis.WORDING)
            if cue.kind == Kind.DECISION:
                found.outcome = outcome_of(sentence, cue.at)
                found.start = _start_of_motion(note, number, sentence, cue)
                if FORMALITY.search(text, found.start, end) or (end == len(text) and text.endswith(":")):
                    continue
            verb = text.find(sentence[cue.at :].partition(" ")[0], start + cue.at)
            _complete(note, found, place, topic, verb_at=max(verb, start))
            yield Candidate(found) if cue.sure else Candidate(found, sentence, cue)


def _start_of_motion(note: Note, number: int, sentence: str, cue: Cue) -> int:
    """A bare "Carried." or "This was agreed." takes in the sentences that it speaks of."""
    if number == 0 or (len(sentence.split()) > SHORT_VERDICT and cue.name != "carried"):
        return note.sentences[number][0]
    earlier = note.sentences[max(number - 3, 0) : number]
    moved = [start for start, end in earlier if MOVED.search(note.text, start, end)]
    refers_back = cue.name == "carried" or re.match(r"(?:this|that|it|all|these|they|\w+ly)\b|\w+\W*$", sentence, re.I)
    return (moved[0] if moved else earlier[-1][0]) if refers_back else note.sentences[number][0]


def _complete(note: Note, found: Found, place: Place, topic: str, *, verb_at: int | None = None) -> None:
    span: Span = (found.start, found.end)
    words = " ".join(unlinked(note.text[found.start : found.end])[:LONGEST_SENTENCE].split())
    found.subject = found.subject or entry_subject(note, span, found.start if verb_at is None else verb_at, topic)
    if found.kind == Kind.DECISION:
        if not found.outcome:
            found.outcome = outcome_of(words, next((cue.at for cue in cues_in(words) if cue.kind == found.kind), 0))
        if found.reason == (0, 0):
            following = next((each for each in note.sentences if each[0] >= found.end), None)
            found.reason = reason_in(note.text, span, following)
    elif not note.cells or found.basis != Basis.STRUCTURE:
        found.due = words if found.kind == Kind.ACTION else ""
        box = CHECKBOX.match(note.body)
        found.state = structure.state_in(note.body if box else words)
        if not found.state and re.match(r"completed|closed", bare(place.labels[0]) if place.labels else "", re.I):
            found.state = EntryState.DONE
        if found.kind == Kind.ACTION and not found.owner:
            before = note.text[: found.start]
            found.owner = owner_in(words, speaker=note.speaker, before=before) or structure.owner_above(place)
