from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.comparison.statements import Fault
from loomworks.inference.gateway.calls import FailureKind, ModelFailure, has_key
from loomworks.language.periods import relative_days
from loomworks.record.access import access_engagement
from loomworks.record.meanwhile import lock_unless_erased
from loomworks.text import clean_text
from rooms.memory.answers.models import Answer, AnswerUse
from rooms.memory.answers.questions import is_follow_up, subject_of
from rooms.memory.answers.quoting import Part, best_first, quote_notes
from rooms.memory.answers.selectors import all_answers
from rooms.memory.answers.writing import write_answer
from rooms.memory.models import AssertionVersion
from rooms.memory.search.selectors import QUERY_LIMIT, Filters, Hit, search_notes
from rooms.memory.selectors import memory_position

NOTES_READ = 12
QUOTED = "Quoted from the saved notes."
# The model did reply, and would say much the same again. After any other failure, asking again tries it again.
LASTING_FAILURES = {FailureKind.REFUSAL, FailureKind.CUT_OFF, FailureKind.EMPTY, FailureKind.INVALID}


@dataclass
class Draft:
    mode: str
    parts: list[Part] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    model: str = ""
    lasting: bool = True


def answer_question(
    *, engagement: Engagement, actor: ActorRef, question: str, earlier: str = "", as_of: int | None = None
) -> Answer:
    """Call it outside any transaction. `earlier` is the asker's own last question, to resolve "it" and "that one"."""
    started = access_engagement(actor=actor, engagement_id=engagement.id).engagement.position
    question = clean_text(question, name="The question", limit=QUERY_LIMIT)
    earlier = earlier.strip() if is_follow_up(question) and earlier.strip() != question else ""
    words = f"{subject_of(question)} {subject_of(earlier)}".strip()[:QUERY_LIMIT]
    position = memory_position(engagement) if as_of is None else min(as_of, memory_position(engagement))
    fingerprint = _fingerprint(f"{question}\n{earlier}")
    stored = all_answers().filter(engagement=engagement, position=position, fingerprint=fingerprint)
    if answer := stored.first():
        return answer

    found = search_notes(engagement=engagement, query=words, limit=NOTES_READ, filters=Filters(as_of=position))
    hits = best_first([hit for hit in found.hits if hit.relevant])
    draft = _draft(actor, question, earlier, words, hits) if hits else Draft(Answer.Mode.NOTHING)
    draft.remarks += [found.notice] if found.notice else []
    with transaction.atomic():
        lock_unless_erased(engagement, since=started)
        if answer := stored.first():  # Two asked at once, and the first to finish answers both.
            return answer
        versions = [hit.version for hit in hits]
        settled = draft.lasting and not found.pending
        answer = _store(engagement, draft, versions, position=position, fingerprint=fingerprint if settled else None)
    return all_answers().get(id=answer.id)


def _fingerprint(asked: str) -> str:
    """It covers whatever else an answer depends on: a key, the search model, and today if the question says "today"."""
    periods = relative_days(asked, today=timezone.localdate())
    parts = (
        " ".join(asked.casefold().replace("?", " ").split()),
        has_key(),
        (embedder := local.embedder()) and embedder.name,
        periods,
    )
    return salted_hmac("answer", repr(parts), algorithm="sha256").hexdigest()


def _draft(actor: ActorRef, question: str, earlier: str, words: str, hits: Sequence[Hit]) -> Draft:
    if not has_key():
        return Draft(Answer.Mode.QUOTED, quote_notes(words, hits), [QUOTED])
    try:
        versions = [hit.version for hit in hits]
        written = write_answer(person=actor.responsible, question=question, earlier=earlier, versions=versions)
    except ModelFailure as failure:
        remarks = [QUOTED, failure.message]
        return Draft(Answer.Mode.QUOTED, quote_notes(words, hits), remarks, lasting=failure.kind in LASTING_FAILURES)
    if written.parts:
        remarks = ["Written by the model, and checked against the notes.", *_dropped(written.dropped)]
        return Draft(Answer.Mode.WRITTEN, written.parts, remarks, written.model)
    why = _dropped(written.dropped) or ["The model found no answer in them."]
    return Draft(Answer.Mode.QUOTED, quote_notes(words, hits), [QUOTED, *why])


def _dropped(faults: Sequence[Fault]) -> list[str]:
    if len(faults) <= 1:
        return [f"A statement by the model was dropped because {fault}." for fault in faults]
    reasons = ", or ".join(dict.fromkeys(faults))
    return [f"{len(faults)} statements by the model were dropped, each because {reasons}."]


def _store(
    engagement: Engagement, draft: Draft, read: Sequence[AssertionVersion], *, position: int, fingerprint: str | None
) -> Answer:
    answer = Answer.objects.create(
        engagement=engagement,
        fingerprint=fingerprint,
        position=position,
        mode=draft.mode,
        model=draft.model,
        parts=draft.parts,
        remarks=draft.remarks,
    )
    cited = {id for part in draft.parts for id in part["versions"]}
    AnswerUse.objects.bulk_create(
        AnswerUse(engagement=engagement, answer=answer, version=version, rank=rank, cited=str(version.id) in cited)
        for rank, version in enumerate(read)
        if draft.mode == Answer.Mode.WRITTEN or str(version.id) in cited
    )
    return answer
