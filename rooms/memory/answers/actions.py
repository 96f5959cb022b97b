from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.crypto import salted_hmac

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.engagements.models import Engagement
from loomworks.inference.gateway.calls import has_model
from loomworks.inference.local import ROLES, model_name, model_status
from loomworks.record.access import Access, access_engagement
from loomworks.record.meanwhile import lock_unless_erased
from loomworks.record.models import Event
from loomworks.text import clean_text
from rooms.memory.answers import registers
from rooms.memory.answers.findings import Finding, quote, when_recorded
from rooms.memory.answers.followups import Exchange, Meaning, meanings_of
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.models import Answer, AnswerUse
from rooms.memory.answers.questions import Form, read_question
from rooms.memory.answers.routes import find
from rooms.memory.answers.selectors import all_answers
from rooms.memory.answers.waiting import TooManyAskers, place_in_line
from rooms.memory.answers.writing import with_claude
from rooms.memory.models import State
from rooms.memory.readings import events as reading_events
from rooms.memory.search.selectors import QUERY_LIMIT
from rooms.memory.selectors import memory_position

QUOTED = "Quoted from the saved notes."
BUSY = "Too many people are asking at once. Ask again in a moment."
# Raise it when questions would be answered differently, and stored answers are not given again.
METHOD = 3
CORRECTIONS = [
    kind.name
    for kind in (
        reading_events.DATED,
        reading_events.SOURCE_DATED,
        reading_events.BOILERPLATE_SET,
        *reading_events.OF_ENTRIES,
    )
]


def answer_question(
    *,
    engagement: Engagement,
    actor: ActorRef,
    question: str,
    earlier: Sequence[Exchange] = (),
    with_own_space: bool = False,
    as_of: int | None = None,
) -> Answer:
    """Call it outside any transaction. `earlier` are the asker's own last questions here, oldest first.

    An answer from a person's own space is stored there, so nobody else can read it. An agent never gets one.
    """
    access = access_engagement(actor=actor, engagement_id=engagement.id)
    question = " ".join(clean_text(question, name="The question", limit=QUERY_LIMIT).split())
    today = timezone.localdate()
    meanings = meanings_of(question, earlier, today=today)
    places = [engagement]
    if with_own_space and actor.kind != ActorKind.AGENT and as_of is None and not engagement.is_personal:
        space = actor.responsible.space
        is_about_them = (asked := read_question(question, today=today)).mine and asked.form == Form.FACT
        if memory_position(space):
            places.insert(0 if is_about_them else 1, space)
    last_id = earlier[-1].answer_id if earlier else None
    last = all_answers().filter(id=last_id, engagement__in=places).first() if last_id else None
    answers = {}
    try:
        with place_in_line():
            for place in places:
                there = access if place == engagement else access_engagement(actor=actor, engagement_id=place.id)
                answers[place] = _answer_in(there, meanings, last, as_of)
                if answers[place].answered:
                    return answers[place]
    except TooManyAskers:
        return _store(engagement, Finding(unread=BUSY), position=memory_position(engagement), fingerprint=None)
    return answers[engagement]


def _answer_in(access: Access, meanings: Sequence[Meaning], last: Answer | None, as_of: int | None) -> Answer:
    engagement, actor, started = access.engagement, access.actor, access.engagement.position
    position = memory_position(engagement) if as_of is None else min(as_of, memory_position(engagement))
    last = last if last and last.engagement_id == engagement.id and last.sources else None
    near = last.sources[0] if last and last.sources[0].state == State.COMMITTED else None
    inquiries = [
        Inquiry(
            engagement,
            position,
            read_question(meaning.text, today=timezone.localdate()),
            asker=actor.responsible,
            near=near if meaning.continues else None,
            required=meaning.required,
        )
        for meaning in meanings
    ]
    fingerprint = _fingerprint(inquiries)
    stored = all_answers().filter(engagement=engagement, position=position, fingerprint=fingerprint)
    if answer := stored.first():
        return answer

    finding = _its_day(inquiries[0], last) if meanings[0].points_back else None
    finding = finding or _first_found(inquiries, actor)
    with transaction.atomic():
        lock_unless_erased(engagement, since=started)
        if answer := stored.first():  # Two asked at once, and the first to finish answers both.
            return answer
        # A list is cheap to make again, and an action's state changes without any note changing.
        reusable = finding.settled and not finding.unread and (finding.total is None or finding.model)
        return _store(engagement, finding, position=position, fingerprint=fingerprint if reusable else None)


def _its_day(inquiry: Inquiry, last: Answer | None) -> Finding | None:
    """ "When was that?" asks for the day of the sentence that was just quoted."""
    if inquiry.question.form != Form.WHEN or last is None or inquiry.near is None or last.total is not None:
        return None
    (passage,) = registers.passages_of([inquiry.near])
    quoted = last.statements[0].sentence
    if not passage.said_on or not passage.sentences or passage.is_typed:
        return None
    at = next((at for at, each in enumerate(passage.sentences) if quoted[:20] in each), 0)
    return Finding([quote(passage, at)], lead=when_recorded(passage), evidence=[passage])


def _first_found(inquiries: Sequence[Inquiry], actor: ActorRef) -> Finding:
    tried = []
    for inquiry in inquiries:
        tried.append((inquiry, find(inquiry)))
        if tried[-1][1].parts:
            break
    inquiry, finding = tried[-1] if tried[-1][1].parts else tried[0]
    if has_model() and finding.evidence:
        finding = with_claude(finding, person=actor.responsible, question=inquiry.question)
    return finding if finding.model or not finding.parts else replace(finding, remarks=[QUOTED, *finding.remarks])


def _fingerprint(inquiries: Sequence[Inquiry]) -> str:
    """It covers whatever else an answer depends on: a key, the models, corrected readings, today and who "I" is."""
    asked = [
        (
            " ".join(each.question.text.replace("?", " ").split()).casefold(),
            each.question.form,
            each.question.days,
            each.question.state and each.question.today,
            each.question.mine and each.asker and each.asker.id,
            each.anchors.names,
            each.near and each.near.id,
            sorted(map(sorted, each.required)),
        )
        for each in inquiries
    ]
    events = Event.objects.filter(engagement=inquiries[0].engagement, kind__in=CORRECTIONS)
    models = [model_status(role).ready and model_name(role) for role in ROLES]
    parts = (METHOD, asked, has_model(), models, events.aggregate(last=Max("position"))["last"])
    return salted_hmac("answer", repr(parts), algorithm="sha256").hexdigest()


def _store(engagement: Engagement, finding: Finding, *, position: int, fingerprint: str | None) -> Answer:
    answer = Answer.objects.create(
        engagement=engagement,
        fingerprint=fingerprint,
        position=position,
        mode=Answer.Mode.WRITTEN if finding.model else Answer.Mode.QUOTED if finding.parts else Answer.Mode.NOTHING,
        model=finding.model,
        parts=finding.parts,
        nearby_parts=[] if finding.parts else finding.nearby,
        lead=finding.lead,
        total=finding.total,
        unread=bool(finding.unread) and not finding.parts,
        remarks=list(dict.fromkeys(filter(None, [finding.unread, *finding.remarks]))),
    )
    cited = dict.fromkeys(id for part in finding.parts for id in part["versions"])
    shown = [id for part in answer.nearby_parts for id in part["versions"]]
    read = [str(each.version.id) for each in finding.evidence] if finding.model else []
    AnswerUse.objects.bulk_create(
        AnswerUse(engagement=engagement, answer=answer, version_id=id, rank=rank, cited=id in cited)
        for rank, id in enumerate(dict.fromkeys([*cited, *shown, *read]))
    )
    return all_answers().get(id=answer.id)
