"""Entries that a file's own structure marks: a heading, a label, a checkbox, a table's columns, a record's status."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loomworks.language.words import plain_words
from rooms.memory.readings.reader.boilerplate import says_nothing
from rooms.memory.readings.reader.labels import AGENDA, bare, is_label, kinds_named, weighs
from rooms.memory.readings.reader.notes import Found, Note
from rooms.memory.readings.reader.people import NAMES, is_a_name, owner_in
from rooms.memory.readings.vocabulary import Basis, EntryState, Kind, Outcome

CHECKBOX = re.compile(r"\s*(?:(?P<ticked>[☒☑✓✔✅]|\[[xX✓✔]\])|☐|\[ ?\])\s*")
MARKER = re.compile(
    r"(?:^|(?<=[.!?;)\]:] )|(?<=\n)|(?<=[(\[])|(?<=[–—-] )|(?<= )(?=(?-i:[A-Z]{4})))[*#@\[]{0,2}"
    r"(?P<label>(?:new |open )?(?:action(?: item| point)?s?|to-?do|ai|ap|next steps?|follow[- ]up|task|decisions?"
    r"|resolved"
    r"|resolution|agreed|decided|risk|blocker|open question)(?: ?#?\d[\d./-]{0,8})?)"
    rf"(?P<who> ?\([^()]{{1,40}}\)| (?:on|for|by) (?-i:{NAMES})|(?<=(?-i:AI)) @?\w+)?(?:\]:?|\*{{0,2}}:| [–—-])\s*",
    re.I,
)
MARKED_KINDS = {"ai": Kind.ACTION, "ap": Kind.ACTION}
STATES = {
    EntryState.DONE: r"done|completed?|closed|finished|resolved|actioned|answered|discharged|[☒☑✓✔✅]",
    EntryState.DROPPED: r"cancell?ed|dropped|abandoned|withdrawn|no longer (?:needed|required)|won['’]t do|obsolete",
    EntryState.OPEN: r"open|ongoing|in progress|pending|outstanding|not (?:yet )?(?:started|done)|carried (?:over"
    r"|forward)|c/f",
}
_STATE_TAG = {
    state: re.compile(
        rf"(?:^|[(\[:–—.,;]|\s-)\s*(?:status: )?(?:{words})\b(?:(?: on)? [\d/ ]+\w*)?\s*(?:[)\]:]|\.?\s*$)", re.I
    )
    for state, words in STATES.items()
}
STATUSES = {
    Outcome.PROPOSED: r"propos|pending|draft|in review|under (?:review|discussion)|open|rfc",
    Outcome.SUPERSEDED: r"super[sc]eded|deprecated|replaced by|obsolete",
    Outcome.REJECTED: r"reject|declin|withdrawn|refused|not (?:approved|accepted|carried)|lost|failed",
    Outcome.DEFERRED: r"defer|postpon|on hold|tabled",
    Outcome.ACCEPTED: r"accept|approv|adopt|implemented|active|final|decided|agreed|carried|passed|done|amended"
    r"|partl|partial",
}
COLUMNS = {
    "owner": re.compile(
        r"(?:action |risk |task )?(?:owners?|by whom|who|assignee|assigned(?: to)?|responsib\w+(?: \w+)?|lead"
        r"|person|action (?:by|for|on)|by)"
    ),
    "due": re.compile(
        r"due(?: date| by| on)?|deadline|(?:by )?when|target(?: date)?|timescale|date due|complete by|eta"
    ),
    "state": re.compile(r"status|state|progress|outcome|result|done|completed?"),
    "reason": re.compile(r"reasons?|rationale|why|justification"),
    "subject": re.compile(r"subject|topic|item|agenda item|area|title|matter"),
    "text": re.compile(r"description|details?|what|summary|item|title|text"),
}
_STATUS_LINE = re.compile(r"(?:(?:^|[;\n] ?)status|(?-i: Status)): ?([^;\n]+)", re.I)
_REPLACED_BY = re.compile(r"\b(?<!partly )(?<!partially )(?:super[sc]eded|replaced|obsoleted) by:? (.{1,200})", re.I)
_REPLACES = re.compile(r"(?:^|[.,;] )(?:this \w+ )?(?:super[sc]edes|replaces|obsoletes):? (.{1,200})", re.I)


@dataclass(frozen=True)
class Place:
    """Where a note stands. `kinds` is what its section holds, if that is named."""

    kinds: tuple[str, ...] = ()
    weighing: bool = False
    agenda: bool = False
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class DecisionRecord:
    """A file that records one decision, with its status."""

    outcome: str
    replaced_by: str
    replaces: str


def places_of(notes: Sequence[Note]) -> Iterator[Place]:
    """Earlier readers kept a bare label as a note, and it heads what follows as a heading would."""
    label: Note | None = None
    for note in notes:
        if label and (label.heading != note.heading or (label.form == "item" and not note.lead_in)):
            label = None
        if is_label(note.text) and not note.text.endswith(".") and len(note.text) < 60:
            label = note
        lead_ins = [part for part in note.lead_in.split(": ") if part]
        yield _place((*note.heading, *([label.text] if label else []), *lead_ins))


def with_proposal_as_decision(notes: Sequence[Note], places: list[Place]) -> list[Place]:
    """Some records call their decision a proposal, and leave it to the status to say how it fared."""
    parts = [bare(note.heading[-1]).lower() if note.heading else "" for note in notes]
    if "status" not in parts or any(Kind.DECISION in place.kinds for place in places):
        return places
    proposal = Place((Kind.DECISION,), labels=("proposal",))
    return [proposal if part == "proposal" else place for part, place in zip(parts, places, strict=True)]


def _place(labels: tuple[str, ...]) -> Place:
    if any(weighs(label) and re.search("option|alternative", label, re.I) for label in labels[:-1]):
        return Place(weighing=True, labels=("options",))  # An option's risks are nobody's until it is chosen.
    for at in reversed(range(len(labels))):
        if weighs(labels[at]):
            return Place(weighing=True, labels=labels[at:])
        if AGENDA.fullmatch(bare(labels[at])):
            return Place(agenda=at == len(labels) - 1)
        if kinds := kinds_named(labels[at]):
            return Place(kinds, labels=labels[at:])
        if is_label(labels[at]):
            break
    return Place()


def decision_record(notes: Sequence[Note], places: Sequence[Place]) -> DecisionRecord | None:
    statuses = []
    for note in notes[:20]:
        if note.heading and bare(note.heading[-1]).lower() == "status":
            statuses.append(note.text)
        elif match := _STATUS_LINE.search(note.text):
            statuses.append(match[1])
        elif _REPLACED_BY.match(note.text) or _REPLACES.match(note.text):
            statuses.append(note.text)
    outcome = next(filter(None, map(_status, statuses)), "")
    is_weighed = any(place.weighing for place in places)
    if not any(Kind.DECISION in place.kinds for place in places) or not (outcome or is_weighed):
        return None
    if not outcome and len({place.labels[0] for place in places if place.kinds}) > 1:
        return None  # Minutes have a background too.
    after, before = (next(filter(None, map(link.search, statuses)), None) for link in (_REPLACED_BY, _REPLACES))
    outcome = Outcome.SUPERSEDED if after else outcome or Outcome.ACCEPTED
    return DecisionRecord(outcome, after[1] if after else "", before[1] if before else "")


def from_row(note: Note, place: Place) -> Iterator[Found]:
    cell = {
        role: span for name, span in reversed(note.cells) for role, names in COLUMNS.items() if names.fullmatch(name)
    }
    said = {role: note.text[slice(*span)] for role, span in cell.items()}
    stated = [(kinds[0], span) for name, span in note.cells if (kinds := kinds_named(name))]
    if not stated and "text" in cell and (place.kinds or {"owner", "due"} <= cell.keys()):
        stated = [(place.kinds[0] if place.kinds else Kind.ACTION, cell["text"])]
    for kind, span in stated:
        words, owner = note.text[slice(*span)], said.get("owner", "")
        if kind == Kind.ACTION and re.fullmatch(NAMES, words) and len(words.split()) < 4 and "owner" not in cell:
            # Minutes in columns put only the owner under "Action".
            span, owner = max((each for _, each in note.cells), key=lambda each: each[1] - each[0]), words
        elif (
            says_nothing(words)
            or (len(plain_words(words)) < 2 and not (cell.keys() - {"text"}))
            or (kind == Kind.QUESTION and any(name.startswith(("answer", "response")) for name, _ in note.cells))
        ):
            continue
        found = Found(kind, *span, Basis.STRUCTURE, reason=cell.get("reason", (0, 0)))
        if cell.get("subject", span) != span and any(map(str.isalpha, said["subject"])):
            found.subject = said["subject"]
        if kind == Kind.DECISION:
            found.outcome = _status(said.get("state", "")) or (_status(words) if len(words) < 20 else "")
        else:
            found.owner = ("" if says_nothing(owner) else owner) or owner_in(words)
            found.due = f"by {said['due']}" if "due" in said else words
            found.state = state_in(said.get("state", "")) or state_in(words)
        yield found


def from_markers(note: Note) -> Iterator[Found]:
    """As in "... was noted. ACTION: Clerk to reply"."""
    if ":" not in note.body and "]" not in note.body and not re.search(" [–—-] ", note.body):
        return
    markers = [
        match for match in MARKER.finditer(note.body) if len(match["label"]) > 2 or match["label"] in ("AI", "AP")
    ]
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        label = re.sub(r"[ #\d./-]+$", "", marker["label"].lower())
        kind = MARKED_KINDS.get(label) or next(iter(kinds_named(label)), "")
        start = note.start + marker.end()
        end = note.start + following.start() if following else len(note.text)
        words = note.text[start:end].rstrip(" \n([")
        if not kind or says_nothing(words) or (marker.start() == 0 and note.cells):
            continue
        found = Found(kind, start, start + len(words), Basis.STRUCTURE, owner=(marker["who"] or "").strip(" ()"))
        found.owner = re.sub(r"^(?:on|for|by) ", "", found.owner)
        earlier = [span for span in note.sentences if span[0] < note.start + marker.start() - 1]
        if kind == Kind.ACTION and earlier and re.fullmatch(NAMES, name := words.strip(" .)]")):
            # Only the owner follows the label, so the task is what came before it.
            found.start, found.owner = earlier[-1][0], name
        yield found


def state_in(words: str) -> str:
    if box := CHECKBOX.match(words):
        return EntryState.DONE if box["ticked"] else EntryState.OPEN
    return next((state for state, tag in _STATE_TAG.items() if tag.search(words[-200:]) or tag.match(words)), "")


def owner_above(place: Place) -> str:
    """Actions are often listed under their owners' names."""
    return next((bare(label) for label in reversed(place.labels[1:]) if is_a_name(bare(label))), "")


def _status(words: str) -> str:
    opening = re.sub(r"^[\W\d]+", "", words).lower()
    return next((outcome for outcome, pattern in STATUSES.items() if re.match(pattern, opening)), "")
