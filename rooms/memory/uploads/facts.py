"""Shorter facts. The model proposes; the server keeps only those whose evidence it finds in the passage."""

from collections.abc import Iterator

from pydantic import BaseModel

from loomworks.accounts.models import Person
from loomworks.inference.comparison import Excerpt, find_quotation
from loomworks.inference.comparison.statements import Cited, check_statements
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model
from loomworks.jobs.run import JobRun
from loomworks.language.obligation import force_of
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.models import How
from rooms.memory.uploads.holding import store_rows
from rooms.memory.uploads.models import Change, Upload, UploadPassage
from rooms.memory.uploads.readers.wording import tidy
from rooms.memory.uploads.selectors import passages_of

SYSTEM = (
    "From each numbered passage, draw up to three short facts that a team would want to look up later. Each fact is "
    "one sentence that makes sense alone, in the passage's own language and as near to its words as you can keep it. "
    "With each, quote exactly the words of that passage which state it. Add nothing that the passage does not say."
)
SHORTEST_PASSAGE = 240
PASSAGES_PER_CALL = 12
MOST_PASSAGES = 240
FACTS_PER_PASSAGE = 3


class ProposedFact(BaseModel):
    passage_number: int
    fact: str
    quotation: str


class ProposedFacts(BaseModel):
    facts: list[ProposedFact]


def propose_facts(run: JobRun, upload: Upload) -> Iterator[str]:
    """Holds the facts, and yields what the uploader should be told."""
    rows = list(passages_of(upload).filter(change__in=[Change.NEW, Change.CHANGED, Change.FACT]))
    long = [row for row in rows if row.change != Change.FACT and _is_long_prose(row)]
    if len(long) > MOST_PASSAGES:
        yield f"Shorter facts were drawn from the first {MOST_PASSAGES} long passages only."
    resume_after = max((row.place for row in rows if row.change == Change.FACT), default=0)
    due = [row for row in long[:MOST_PASSAGES] if row.place > resume_after]
    dropped = 0
    for start in range(0, len(due), PASSAGES_PER_CALL):
        run.progress(start, len(due))
        batch = dict(enumerate(due[start : start + PASSAGES_PER_CALL], 1))
        prompt = "\n".join(as_data("passage", row.version.content, number=number) for number, row in batch.items())
        try:
            reply = ask_model(
                person=run.job.responsible, purpose="shorter_facts", system=SYSTEM, prompt=prompt, schema=ProposedFacts
            )
        except ModelFailure as failure:
            yield f"Every passage is held, but shorter facts were not drawn from all of them. {failure.message}"
            break
        facts = _supported(reply.value.facts, batch, run.job.responsible)
        dropped += len(reply.value.facts) - len(facts)
        if facts:
            _hold(run, upload, facts)
    if dropped:
        yield f"The model proposed {dropped} more that did not pass the check against the file, and were left out."


Supported = list[tuple[str, UploadPassage, tuple[int, int]]]


def _is_long_prose(row: UploadPassage) -> bool:
    return len(row.version.content) >= SHORTEST_PASSAGE and row.version.layout.get("form") not in {"row", "code"}


def _supported(proposals: list[ProposedFact], batch: dict[int, UploadPassage], person: Person) -> Supported:
    offered = [(each, batch[each.passage_number]) for each in proposals if each.passage_number in batch]
    cited = [Cited(tidy(each.fact), each.quotation, [Excerpt(row.version.content)]) for each, row in offered]
    kept: Supported = []
    for (_, row), fact, fault in zip(offered, cited, check_statements(cited, person=person), strict=True):
        passage, siblings = row.version.content, [text for text, other, _ in kept if other is row]
        if fault or fact.text in siblings or len(siblings) == FACTS_PER_PASSAGE or len(fact.text) >= len(passage):
            continue
        if span := find_quotation(fact.quotation, passage):
            kept.append((fact.text, row, span))
    return kept


def _hold(run: JobRun, upload: Upload, facts: Supported) -> None:
    notes = []
    for text, row, _ in facts:
        note = row.version.assertion
        locator = ", ".join(filter(None, [note.locator, f"shortened by the model from {note}"]))
        notes.append(
            NewNote(text, force_of(text), row.version.heading, locator, place=row.place, internal=note.internal)
        )
    with run.storing():
        held = add_notes(
            engagement=run.engagement, actor=run.actor, notes=notes, how=How.UPLOADED, source=upload.source
        )
        shared = {"engagement": run.engagement, "upload": upload, "change": Change.FACT}
        rows = [
            UploadPassage(place=row.place, version=version, drawn_from=row.version, quotation=list(span), **shared)
            for (_, row, span), version in zip(facts, held, strict=True)
        ]
        store_rows(upload, rows)
