"""Checks a project's chain, its texts and sessions, and that every app's tables agree with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind
from loomworks.engagements.models import Engagement
from loomworks.record.events import ERASED, ERASURE_STEP
from loomworks.record.log import hash_body
from loomworks.record.models import ERASED_MARK, AgentSession, Event, PendingErasure, Text
from loomworks.record.replay import Problem
from loomworks.record.snapshot import consistent_read
from loomworks.record.visibility import unrestricted
from loomworks.record.vocabulary import EVENT_KINDS


@dataclass(frozen=True)
class Verdict:
    position: int
    head_hash: str
    problem: Problem | None

    @property
    def is_whole(self) -> bool:
        return self.problem is None


def verify_engagement(engagement: Engagement) -> Verdict:
    with consistent_read(), unrestricted():
        engagement = Engagement.objects.get(id=engagement.id)
        problems = list(_chain_problems(engagement))
        # While a whole project is being emptied, its tables are between two states.
        emptying = engagement.erased_at and PendingErasure.objects.filter(engagement=engagement).exists()
        if not problems and not emptying:
            problems = [problem for path in settings.VERIFIERS for problem in import_string(path)(engagement)]
    first = min(problems, key=lambda problem: problem.position or engagement.position + 1, default=None)
    return Verdict(engagement.position, engagement.head_hash, first)


def _chain_problems(engagement: Engagement) -> Iterator[Problem]:
    position, previous, closed = 0, "", False
    digests: dict[str, tuple[str, int]] = {}
    erased: set[str] = set()
    doomed: set[str] = set()  # By the erasure of the whole project, which may not have reached them yet.
    decisions: set[str] = set()
    sessions = {
        id: rest
        for id, *rest in AgentSession.objects.filter(engagement=engagement).values_list("id", "agent", "responsible")
    }
    for event in Event.objects.filter(engagement=engagement).order_by("position").iterator(chunk_size=2000):
        position += 1
        if event.position != position:
            yield Problem(position, "it is missing")
            return
        if fault := _link_fault(event, previous) or _actor_fault(event, sessions):
            yield Problem(position, fault)
            return
        previous = event.hash
        if event.kind == ERASED.name:
            decisions.add(str(event.id))
            closed |= event.data["everything"]
            doomed.update(digests if event.data["everything"] else ())
        elif event.kind == ERASURE_STEP.name:
            if event.data["of"] not in decisions:
                yield Problem(position, "it carries out an erasure that nobody decided")
                return
            digests |= {id: (new, position) for id, new in event.data["rewritten"].items() if id in digests}
        if event.kind in (ERASED.name, ERASURE_STEP.name) and not event.data.get("in_steps"):
            erased.update(doomed if event.data["everything"] else event.data["texts"])
        erased.update(event.data.get("withheld", ()))  # Private words, which the archive came without.
        for text in event.content["texts"].values():
            digests.setdefault(text["id"], (text["digest"], position))
    if position < engagement.position:
        yield Problem(position + 1, "it is missing")
    elif (position, previous) != (engagement.position, engagement.head_hash):
        yield Problem(position, "it is not the head that the project records")
    if closed != bool(engagement.erased_at):
        yield Problem(None, "whether the project was erased differs from the record")
    yield from _text_problems(engagement, digests, erased, doomed)


def _link_fault(event: Event, previous: str) -> str | None:
    if hash_body(event.body) != event.hash:
        return "its content does not match its hash"
    try:
        content, actor = event.content, event.content["actor"]
        hashed = [content[key] for key in ("id", "engagement", "position", "kind", "channel", "subject")]
        hashed += [actor[key] for key in ("kind", "id", "session", "responsible")]
        at, linked = datetime.fromisoformat(content["at"]), content["previous"]
    except (ValueError, KeyError, TypeError):
        return "its content is not an event"
    if linked != previous:
        return "it does not follow the event before it"
    columns = [event.id, event.engagement_id, event.position, event.kind, event.channel, event.subject_id]
    columns += [event.actor_kind, event.actor_id, event.session_id, event.responsible_id]
    if at != event.at or list(map(str, hashed)) != list(map(str, columns)):
        return "its columns differ from its hashed content"
    return None


def _actor_fault(event: Event, sessions: dict[Any, list[Any]]) -> str | None:
    kind = EVENT_KINDS.get(event.kind)
    if kind and kind.human_only and event.actor_kind != ActorKind.PERSON:
        return "it is a decision that no person made"
    in_session = event.session_id not in (None, UNSESSIONED_ACTION_ID)
    if in_session and sessions.get(event.session_id) != [event.actor_id, event.responsible_id]:
        return "its agent's session is missing or names somebody else"
    return None


def _text_problems(
    engagement: Engagement, digests: dict[str, tuple[str, int]], erased: set[str], doomed: set[str]
) -> Iterator[Problem]:
    for text in Text.objects.filter(engagement=engagement).iterator(chunk_size=2000):
        if str(text.id) not in digests:
            continue
        digest, position = digests.pop(str(text.id))
        is_blank = text.is_erased and text.body == ERASED_MARK
        intact = is_blank if str(text.id) in erased else text.digest == digest or (is_blank and str(text.id) in doomed)
        if not intact:
            yield Problem(position, "its text was changed")
    for _, position in digests.values():
        yield Problem(position, "its text is missing")
