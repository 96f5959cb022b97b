from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from rooms.considerations import events
from rooms.considerations.models import Comment, Consideration

WHEN_OPENED = {"state": "open", "version": 1, "outcome": ""}
WHEN_OPENED |= dict.fromkeys(["closed_by_id", "surfaced_to_id", "detail_id", "constraint_id", "summary_id"])


def verify(engagement: Engagement) -> Iterator[Problem]:
    questions, comments = Replay("consideration"), Replay("comment")
    kinds = (events.OPENED, events.COMMENTED, events.SUMMARISED, events.SURFACED, events.CLOSED)
    for event in events_of(engagement, *kinds):
        texts = {f"{name}_id": text_id for name, text_id in event.text_ids.items()}
        author = {"author_person_id": event.responsible_id, "author_kind": event.actor_kind}
        match event.kind:
            case events.OPENED.name:
                questions.set(event, **(WHEN_OPENED | texts | event.data | author))
            case events.COMMENTED.name:
                questions.set(event, version=event.data["version"])
                columns = {"consideration_id": event.subject_id, "text_id": texts["comment_id"]}
                comments.set(event, event.data["comment"], **columns, **author)
            case events.SUMMARISED.name:
                questions.set(event, **texts)
            case events.SURFACED.name:
                questions.set(event, surfaced_to_id=event.data["person"])
            case events.CLOSED.name:
                questions.set(event, state="closed", closed_by_id=event.responsible_id, **event.data, **texts)
    yield from questions.compare(Consideration.objects.filter(engagement=engagement).values())
    yield from comments.compare(Comment.objects.filter(engagement=engagement).values())
