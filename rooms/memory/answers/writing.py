"""The answer that a model writes. Nothing that it says is kept unless it passes the checks."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from loomworks.accounts.models import Person
from loomworks.inference.comparison import find_quotation
from loomworks.inference.comparison.statements import Cited, Fault, check_statements
from loomworks.inference.gateway.calls import as_data, ask_model
from loomworks.language.words import content_terms, terms
from rooms.memory.answers.quoting import Part
from rooms.memory.excerpts import excerpt_of
from rooms.memory.models import AssertionVersion

MOST_STATEMENTS = 8
SYSTEM = """You answer a question from a team's saved notes, and from nothing else.
Give a few short statements, the direct answer first, in the language of the notes, as plain text.
For each statement, give the numbers of the notes that it rests on, and one quotation copied exactly from one of them.
A program checks every statement and drops those that fail. So keep to the notes' own words; write numbers, dates and
names exactly as the notes do; calculate nothing; use a negation only where the quotation has one; and do not mention
note numbers in the text. If notes disagree, give each side as its own statement.
If the notes do not answer the question, give no statements."""


class DraftStatement(BaseModel):
    text: str
    notes: list[int] = Field(description="The numbers of the notes that it rests on.")
    quotation: str


class DraftAnswer(BaseModel):
    statements: list[DraftStatement]


@dataclass(frozen=True)
class Written:
    parts: list[Part]
    dropped: list[Fault]
    model: str


def write_answer(*, person: Person, question: str, earlier: str, versions: Sequence[AssertionVersion]) -> Written:
    """Raises `ModelFailure`."""
    prompt = [
        as_data("note", each.content, number=each.display_number, heading=" / ".join(each.assertion.heading))
        for each in versions
    ]
    prompt += [as_data("earlier_question", earlier)] if earlier else []
    prompt.append(as_data("question", question))
    reply = ask_model(person=person, purpose="answer", system=SYSTEM, prompt="\n".join(prompt), schema=DraftAnswer)
    by_number = {version.display_number: version for version in versions}
    notes = {number: excerpt_of(version) for number, version in by_number.items()}
    drafts = reply.value.statements[:MOST_STATEMENTS]
    cited = [Cited(" ".join(each.text.split()), each.quotation, [*map(notes.get, each.notes)]) for each in drafts]
    parts: list[Part] = []
    dropped = []
    for draft, fault in zip(drafts, check_statements(cited, person=person), strict=True):
        text = " ".join(draft.text.split())
        if fault:
            dropped.append(fault)
        elif all(part["text"] != text for part in parts):
            parts.append(_part(text, draft.quotation, [by_number[number] for number in dict.fromkeys(draft.notes)]))
    return Written(parts, dropped, reply.model)


def _part(text: str, quotation: str, cited: Sequence[AssertionVersion]) -> Part:
    """The quotation is cut from the note, not copied from the model. A cited note that adds nothing is left out."""
    quoted, (start, end) = next((each, span) for each in cited if (span := find_quotation(quotation, each.content)))
    used, covered = [quoted], set(terms(quoted.content))
    for other in cited:
        if adds := set(content_terms(text)).intersection(terms(other.content)) - covered:
            used.append(other)
            covered |= adds
    return Part(text=text, quotation=quoted.content[start:end], mark=None, versions=[str(each.id) for each in used])
