"""The answer that a model writes. Nothing that it says is kept unless it passes the checks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel, Field

from loomworks.accounts.models import Person
from loomworks.inference.comparison import find_quotation
from loomworks.inference.comparison.statements import Cited, Fault, check_statements
from loomworks.inference.gateway.calls import FailureKind, ModelFailure, as_data, ask_model, is_trusted
from loomworks.language.words import content_terms, terms
from rooms.memory.answers.findings import Finding
from rooms.memory.answers.models import AnswerPart, Role
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.questions import Question
from rooms.memory.excerpts import excerpt_of
from rooms.memory.models import AssertionVersion

MOST_STATEMENTS = 8
# The model did reply, and would say much the same again. After any other failure, asking again tries it again.
LASTING_FAILURES = {FailureKind.REFUSAL, FailureKind.CUT_OFF, FailureKind.EMPTY, FailureKind.INVALID}
SYSTEM = """You answer a question from a team's saved notes, and from nothing else.
Give a few short statements, the direct answer first, in the language of the notes, as plain text.
For each statement, give the numbers of the notes that it rests on, and one quotation copied exactly from one of them.
A program checks every statement and drops those that fail. So keep to the notes' own words; write numbers, dates and
names exactly as the notes do; calculate nothing; use a negation only where the quotation has one; and do not mention
note numbers in the text. If notes disagree, give each side as its own statement, the latest first.
A note's said_on is the day on which it was said, and its read_as is what it was automatically read to hold.
If the notes do not answer the question, give no statements."""


class DraftStatement(BaseModel):
    text: str
    notes: list[int] = Field(description="The numbers of the notes that it rests on.")
    quotation: str


class DraftAnswer(BaseModel):
    statements: list[DraftStatement]


@dataclass(frozen=True)
class Written:
    parts: list[AnswerPart]
    dropped: list[Fault]
    model: str


def with_claude(finding: Finding, *, person: Person, question: Question) -> Finding:
    """Claude reads what was found. If it gives nothing usable, the finding stands, and says why."""
    if not (finding.parts or is_trusted()):
        return finding
    try:
        written = _write(person, question, finding.evidence)
    except ModelFailure as failure:
        settled = finding.settled and failure.kind in LASTING_FAILURES
        return replace(finding, remarks=[*finding.remarks, failure.message], settled=settled)
    if written.parts and not is_trusted() and not _rewords(written.parts[0], finding.parts[0]):
        return replace(finding, remarks=[*finding.remarks, "The model answered something else, and was passed over."])
    dropped = _why_dropped(written.dropped)
    if not written.parts:
        why = dropped or (["The model found no answer in them."] if finding.parts else [])
        return replace(finding, remarks=[*finding.remarks, *why])
    # A list stays whole and keeps its count, under Claude's summary of it.
    kept = [part for part in finding.parts if part.get("role") not in (Role.ANSWER, Role.ALSO)]
    return replace(
        finding,
        parts=[*written.parts, *kept],
        lead=finding.lead if finding.total else "",
        remarks=["Written by the model, and checked against the notes.", *dropped, *finding.remarks],
        model=written.model,
    )


def _rewords(written: AnswerPart, found: AnswerPart) -> bool:
    """A statement can be true and still not be the answer, and which is the answer is a judgment."""
    sentence = found["quotation"][slice(*found["mark"])] if found["mark"] else found["quotation"]
    said = set(content_terms(written["text"]))
    return found["versions"][0] in written["versions"] and 2 * len(said.intersection(terms(sentence))) > len(said)


def _why_dropped(faults: Sequence[Fault]) -> list[str]:
    if len(faults) <= 1:
        return [f"A statement by the model was dropped because {fault}." for fault in faults]
    reasons = ", or ".join(dict.fromkeys(faults))
    return [f"{len(faults)} statements by the model were dropped, each because {reasons}."]


def _as_note(passage: Passage) -> str:
    version = passage.version
    read = (
        " ".join(map(str, filter(None, [each.kind, each.outcome, each.state, each.subject, each.owner, each.due_on])))
        for each in passage.entries
    )
    known = {"said_on": passage.said_on, "read_as": "; ".join(read), "replies_to": passage.prompt}
    known = {"heading": " / ".join(version.heading), **{name: value for name, value in known.items() if value}}
    return as_data("note", version.content, number=version.display_number, **known)


def _write(person: Person, question: Question, passages: Sequence[Passage]) -> Written:
    versions = [each.version for each in passages]
    prompt = [*map(_as_note, passages), as_data("question", question.text, asked_on=question.today.isoformat())]
    reply = ask_model(person=person, purpose="answer", system=SYSTEM, prompt="\n".join(prompt), schema=DraftAnswer)
    by_number = {version.display_number: version for version in versions}
    notes = {number: excerpt_of(version) for number, version in by_number.items()}
    drafts = reply.value.statements[:MOST_STATEMENTS]
    cited = [Cited(" ".join(each.text.split()), each.quotation, [*map(notes.get, each.notes)]) for each in drafts]
    parts: list[AnswerPart] = []
    dropped = []
    for draft, fault in zip(drafts, check_statements(cited, person=person), strict=True):
        text = " ".join(draft.text.split())
        if fault:
            dropped.append(fault)
        elif all(part["text"] != text for part in parts):
            parts.append(_part(text, draft.quotation, [by_number[number] for number in dict.fromkeys(draft.notes)]))
    return Written(parts, dropped, reply.model)


def _part(text: str, quotation: str, cited: Sequence[AssertionVersion]) -> AnswerPart:
    """The quotation is cut from the note, not copied from the model. A cited note that adds nothing is left out."""
    quoted, (start, end) = next((each, span) for each in cited if (span := find_quotation(quotation, each.content)))
    used, covered = [quoted], set(terms(quoted.content))
    for other in cited:
        if adds := set(content_terms(text)).intersection(terms(other.content)) - covered:
            used.append(other)
            covered |= adds
    versions = [str(each.id) for each in used]
    return AnswerPart(
        text=text, quotation=quoted.content[start:end], mark=None, versions=versions, said_on=quoted.said_on or ""
    )
