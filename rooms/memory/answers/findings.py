"""What was found for a question, before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from loomworks.language.dates import long_date
from rooms.memory.answers.models import AnswerPart, Role
from rooms.memory.answers.passages import Passage
from rooms.memory.readings.models import Entry
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.vocabulary import EntryState

LONGEST_QUOTATION = 700
MOST_LISTED = 200


@dataclass
class Finding:
    """With no `parts`, nothing answers. `unread` says why that may not be the last word."""

    parts: list[AnswerPart] = field(default_factory=list)
    nearby: list[AnswerPart] = field(default_factory=list)
    lead: str = ""
    total: int | None = None
    unread: str = ""
    remarks: list[str] = field(default_factory=list)
    # What Claude is given to read, best first.
    evidence: Sequence[Passage] = ()
    # The model that wrote some of the parts.
    model: str = ""
    # False if asking again may give more: notes were waiting to be read, or Claude could not be reached.
    settled: bool = True


def quote(passage: Passage, at: int, *, role: Role = Role.ANSWER, words: str = "", detail: str = "") -> AnswerPart:
    """The note around one sentence, which is marked. `words` are those of the sentence that answer."""
    text, spans = passage.version.content, passage.spans or [(0, len(passage.version.content))]
    start, end = spans[at]
    first, last = 0, len(text)
    if len(text) > LONGEST_QUOTATION:
        room = max(LONGEST_QUOTATION - (end - start), 0) // 2
        first = min(a for a, _ in spans if a >= start - room)
        last = max(b for _, b in spans if b <= end + room)
    opening, closing = "… " if first else "", " …" if last < len(text.rstrip()) else ""
    shift = len(opening) - first
    place = text.find(words, start, end) if words else -1
    return AnswerPart(
        text="",
        quotation=opening + text[first:last] + closing,
        mark=(start + shift, end + shift),
        words=(place + shift, place + len(words) + shift) if place >= 0 else None,
        versions=[str(passage.version.id)],
        said_on=passage.said_on,
        role=role,
        detail=detail,
    )


def quote_entry(passage: Passage, entry: Entry) -> AnswerPart:
    """With what its sentence may leave out: the subject of "we rejected it", an owner, a due day, a state."""
    held = passage.sentences_of(entry) or [0]
    at = next((at for at in held if at >= passage.first_own_sentence), held[0])
    sentence = passage.sentences[at].casefold() if passage.sentences else ""
    details = [
        entry.subject if entry.subject.casefold() not in f"{sentence} {passage.lead_in.casefold()}" else "",
        entry.owner if entry.owner.casefold() not in sentence else "",
        f"{'overdue since' if entry.is_overdue else 'due'} {long_date(entry.due_on)}" if entry.due_on else "",
        entry.state if entry.state not in (EntryState.OPEN, EntryState.STANDING) else "",
    ]
    return quote(passage, at, role=Role(entry.kind), detail=", ".join(filter(None, details)))


def quote_title(passage: Passage) -> AnswerPart:
    title = passage.version.heading[0]
    part = quote(passage, 0, role=Role.MEMBER, detail="the file's title")
    part["quotation"], part["mark"] = title, (0, len(title))
    return part


def when_recorded(passage: Passage) -> str:
    day = Day.parse(passage.said_on)
    return f"Recorded {'on' if day.is_exact else 'in'} {day}."
