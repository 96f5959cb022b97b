"""Everything that is read from the notes of some files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from loomworks.inference import local
from rooms.memory.readings.reader.boilerplate import boilerplate_of, fingerprint
from rooms.memory.readings.reader.classifier import judge, things_among
from rooms.memory.readings.reader.days import date_notes, habit_of
from rooms.memory.readings.reader.entries import Candidate, candidates_in
from rooms.memory.readings.reader.likeness import may_report
from rooms.memory.readings.reader.notes import Dating, Found, Note
from rooms.memory.readings.reader.people import may_be_a_thing
from rooms.memory.readings.reader.structure import decision_record, places_of, with_proposal_as_decision
from rooms.memory.readings.reader.subjects import note_subject, subjects_of
from rooms.memory.readings.vocabulary import Basis

EDGE = 3  # So many notes at each end of a file could be its header or footer.


@dataclass
class NoteReading:
    dating: Dating
    day_first: bool | None
    subject: str
    lender: int | None  # The note of its file that lent it its topic.
    boilerplate: str
    fingerprint: str
    reports: bool
    in_a_record: bool  # Its file is a decision record, whose structure says all.
    found: list[Found] = field(default_factory=list)
    by_claude: bool = False


def read_files(files: Sequence[tuple[str, Sequence[Note]]]) -> list[list[NoteReading]]:
    """Each file is its name and its notes. They come together so that the model is run once."""
    read = [list(_read(name, notes)) for name, notes in files]
    pairs = [pair for file in read for pair in file]
    _judge([each for _, candidates in pairs for each in candidates])
    passed = [[each for each in candidates if each.cue is None] for _, candidates in pairs]
    things = _things([each.found.owner for own in passed for each in own if each.guesses_owner])
    for (reading, _), own in zip(pairs, passed, strict=True):
        reading.found = _distinct([found for each in own if (found := _unless_a_things(each, things))])
    return [[reading for reading, _ in file] for file in read]


def _judge(candidates: list[Candidate]) -> None:
    """Those that pass lose their cue, and so stand like the certain ones."""
    doubtful = [(each, each.cue) for each in candidates if each.cue]
    embedder = local.embedder() if doubtful else None
    cued = [(each.sentence, cue) for each, cue in doubtful]
    verdicts = judge(cued, embedder) if embedder else [cue.likely for _, cue in cued]
    for (candidate, _), passes in zip(doubtful, verdicts, strict=True):
        if passes:
            candidate.cue, candidate.found.basis = None, Basis.MODEL if embedder else Basis.WORDING


def _things(owners: list[str]) -> set[str]:
    doubtful = sorted(set(filter(may_be_a_thing, owners)))
    return things_among(doubtful, embedder) if doubtful and (embedder := local.embedder()) else set()


def _unless_a_things(candidate: Candidate, things: set[str]) -> Found | None:
    """A thing undertakes nothing. What is listed as an action stays one, with no owner."""
    found = candidate.found
    if not candidate.guesses_owner or found.owner not in things:
        return found
    return replace(found, owner="") if found.basis == Basis.STRUCTURE else None


def _read(name: str, notes: Sequence[Note]) -> Iterator[tuple[NoteReading, list[Candidate]]]:
    topics, habit = list(subjects_of(notes)), habit_of(notes)
    places = with_proposal_as_decision(notes, list(places_of(notes)))
    record = decision_record(notes, places)
    candidates = candidates_in(notes, places, record, [topic for topic, _ in topics])
    together = zip(notes, date_notes(notes, name=name), topics, candidates, strict=True)
    for at, (note, dating, (topic, lender), offered) in enumerate(together):
        words = "" if offered else fingerprint(note, at_an_edge=not EDGE <= at < len(notes) - EDGE)
        subject, reports = note_subject(note, topic), not record and note.form != "code" and may_report(note.text)
        yield NoteReading(dating, habit, subject, lender, boilerplate_of(note), words, reports, bool(record)), offered


def _distinct(found: list[Found]) -> list[Found]:
    """Entries of one kind that overlap are one."""
    kept: list[Found] = []
    for each in sorted(found, key=lambda each: each.start):
        same = next((other for other in kept if other.kind == each.kind and each.start < other.end), None)
        if same is None:
            kept.append(each)
        elif each.end > same.end:
            same.end, same.outcome = each.end, each.outcome
    return kept
