"""What anyone in a project may do with a consideration. Closing one is a decision."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID, uuid4

from django.db.models import Max

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Forbidden, Invalid
from loomworks.ratelimits import check_rate
from loomworks.record.access import Right, writing
from loomworks.record.log import append_event, new_text
from loomworks.record.sessions import authorship
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from loomworks.text import clean_line, clean_text
from rooms.considerations import events
from rooms.considerations.followers import tell_followers
from rooms.considerations.models import Comment, Consideration, Origin
from rooms.considerations.selectors import comments_on, get_consideration, people_in
from rooms.considerations.summaries import summary_of
from rooms.memory.models import AssertionVersion
from rooms.memory.selectors import current_version, get_assertion

QUESTION_LIMIT = 500
TEXT_LIMIT = 10_000


def open_consideration(
    *,
    engagement: Engagement,
    actor: ActorRef,
    question: str,
    detail: str = "",
    origin: Origin = Origin.HAND,
    note: AssertionVersion | None = None,
    shape_id: UUID | None = None,
    shape_url: str = "",
    rests_on: Sequence[UUID] = (),
    constraint: str = "",
) -> Consideration:
    if engagement.is_personal:
        raise Forbidden("Your space has only a Memory room. Open a project to raise a consideration.")
    if note and note.is_private:
        raise Conflict(f"Only you can see note #{note.display_number}. Send it for review first.", code="private")
    words = {
        "question": clean_line(question, name="The question", limit=QUESTION_LIMIT),
        "detail": clean_text(detail, name="The background", limit=TEXT_LIMIT, required=False),
        "constraint": constraint,
    }
    texts = {name: new_text(engagement, body) for name, body in words.items() if body}
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        last = Consideration.objects.filter(engagement=engagement).aggregate(last=Max("number"))["last"] or 0
        columns = {"number": last + 1, "origin": origin, "note_id": note.id if note else None, "shape_id": shape_id}
        event = append_event(
            engagement=engagement, actor=actor, kind=events.OPENED, subject_id=uuid4(), data=columns, texts=texts
        )
        return Consideration.objects.create(
            id=event.subject_id,
            engagement=engagement,
            shape_url=shape_url,
            rests_on=[str(version_id) for version_id in rests_on],
            created_at=event.at,
            **columns,
            **texts,
            **authorship(actor),
        )


def raise_by_hand(
    *, engagement: Engagement, actor: ActorRef, question: str, detail: str = "", assertion_id: UUID | None = None
) -> Consideration:
    note = current_version(get_assertion(engagement=engagement, assertion_id=assertion_id)) if assertion_id else None
    return open_consideration(engagement=engagement, actor=actor, question=question, detail=detail, note=note)


def add_comment(*, engagement: Engagement, actor: ActorRef, consideration_id: UUID, text: str) -> Comment:
    body = new_text(engagement, clean_text(text, name="The comment", limit=TEXT_LIMIT))
    with _while_open(engagement, actor, consideration_id) as consideration:
        consideration.version += 1
        consideration.save(update_fields=["version"])
        comment = Comment(engagement=engagement, consideration=consideration, text=body, **authorship(actor))
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.COMMENTED,
            subject_id=consideration.id,
            data={"comment": comment.id, "version": consideration.version},
            texts={"comment": body},
        )
        comment.position, comment.created_at = event.position, event.at
        comment.save(force_insert=True)
        message = f"{comment.author_name} commented on consideration {consideration}."
        tell_followers(consideration, actor=actor, message=message)
    return comment


def surface(*, engagement: Engagement, actor: ActorRef, consideration_id: UUID, person_id: UUID) -> Consideration:
    """Ask one member to look at it."""
    with _while_open(engagement, actor, consideration_id) as consideration:
        person = people_in(engagement).filter(id=person_id).first()
        if person is None:
            raise Invalid("That person is not a member of this project.")
        if consideration.surfaced_to != person:
            consideration.surfaced_to = person
            consideration.save(update_fields=["surfaced_to"])
            data = {"person": person.id}
            append_event(
                engagement=engagement, actor=actor, kind=events.SURFACED, subject_id=consideration.id, data=data
            )
            notify(
                person=person,
                engagement=engagement,
                kind=Notification.Kind.ATTENTION,
                message=f"{actor.responsible.name} asks you to look at consideration {consideration}.",
                url=consideration.get_absolute_url(),
            )
    return consideration


def summarise(*, engagement: Engagement, actor: ActorRef, consideration_id: UUID) -> Consideration:
    """May call the model, so it must not run inside a transaction."""
    check_rate("chat", actor.responsible.id)
    seen = get_consideration(engagement=engagement, consideration_id=consideration_id)
    body, by_model = summary_of(consideration=seen, comments=list(comments_on(seen)), person=actor.responsible)
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        now = get_consideration(engagement=engagement, consideration_id=consideration_id)
        if now.question.is_erased:
            raise Conflict(f"The text of {now} was erased.")
        if now.summary and (now.summary.body, now.summary_version) == (body, seen.version):
            return now
        now.summary, now.summary_version, now.summary_by_model = new_text(engagement, body), seen.version, by_model
        append_event(
            engagement=engagement,
            actor=actor,
            kind=events.SUMMARISED,
            subject_id=now.id,
            data={"version": seen.version, "by_model": by_model},
            texts={"summary": now.summary},
        )
        now.save(update_fields=["summary", "summary_version", "summary_by_model"])
    return now


@contextmanager
def _while_open(engagement: Engagement, actor: ActorRef, consideration_id: UUID) -> Iterator[Consideration]:
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        consideration = get_consideration(engagement=engagement, consideration_id=consideration_id)
        if not consideration.is_open:
            raise Conflict(f"{consideration} is closed. Raise a new consideration instead.", code="closed")
        yield consideration
