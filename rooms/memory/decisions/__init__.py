"""What only a person may do to a note. Each names the version that they saw, and repeating one changes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Right, access_engagement, deciding
from loomworks.record.log import Entry, append_events, new_text
from loomworks.text import clean_text
from rooms.memory import events, transitions
from rooms.memory.actions import BATCH_LIMIT, add_note, revise_note, stale
from rooms.memory.models import Assertion, AssertionVersion, Force, How, State
from rooms.memory.selectors import NO_SUCH_NOTE, all_versions, tally_of, version_in

Seen = tuple[UUID, int]  # A note's id, and the version that the person saw.
History = list[AssertionVersion]

# (the version's state, the state asked for) -> why not.
WRONG_MOVES: dict[tuple[str, str], str] = {
    (State.COMMITTED, State.DISCARDED): "is saved, so it cannot be dismissed. Withdraw it instead.",
    (State.HELD, State.RETRACTED): "is only held, so it cannot be withdrawn. Dismiss it instead.",
}


def commit_notes(*, engagement: Engagement, actor: ActorRef, items: Sequence[Seen]) -> list[AssertionVersion]:
    """All or none."""
    with deciding(engagement=engagement, actor=actor):
        named, histories = _named_versions(engagement, items)
        due = _due(named, histories, State.HELD, State.COMMITTED)
        standing = [version_in(histories[version.assertion_id], State.COMMITTED) for version in due]
        entries = [
            Entry(
                events.COMMITTED,
                version.assertion_id,
                {**transitions.about(version), "supersedes": old.id if old else None},
            )
            for version, old in zip(due, standing, strict=True)
        ]
        if appended := append_events(engagement=engagement, actor=actor, entries=entries):
            tally = tally_of(engagement)
            transitions.move(
                tally, [(old, at) for old, at in zip(standing, appended, strict=True) if old], State.SUPERSEDED
            )
            transitions.move(tally, list(zip(due, appended, strict=True)), State.COMMITTED)
            tally.save()
            transitions.follow_saving(appended[-1])
    return named


def discard_notes(*, engagement: Engagement, actor: ActorRef, items: Sequence[Seen]) -> list[AssertionVersion]:
    """All or none. Anybody may dismiss a private note of their own."""
    with deciding(engagement=engagement, actor=actor, right=Right.ADD) as access:
        named, histories = _named_versions(engagement, items)
        if not (access.can_decide or all(version.is_private for version in named)):
            access_engagement(actor=actor, engagement_id=engagement.id, right=Right.DECIDE)
        due = _due(named, histories, State.HELD, State.DISCARDED)
        entries = [Entry(events.DISCARDED, version.assertion_id, transitions.about(version)) for version in due]
        if appended := append_events(engagement=engagement, actor=actor, entries=entries):
            tally = tally_of(engagement)
            transitions.move(tally, list(zip(due, appended, strict=True)), State.DISCARDED)
            tally.save()
    return named


def send_note(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int) -> AssertionVersion:
    """Show one's private note to the team, for review. It stays held."""
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        (named,), histories = _named_versions(engagement, [(assertion_id, version)])
        if engagement.is_personal:
            raise Invalid("Your space has no reviewers. Confirm the note, or move it to a project.")
        if _due([named], histories, State.HELD, State.COMMITTED) and named.is_private:
            entry = Entry(events.SENT, assertion_id, transitions.about(named))
            append_events(engagement=engagement, actor=actor, entries=[entry])
            tally = tally_of(engagement)
            transitions.share(tally, [named])
            tally.save()
    return named


def commit_note(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int) -> AssertionVersion:
    return commit_notes(engagement=engagement, actor=actor, items=[(assertion_id, version)])[0]


def discard_note(*, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int) -> AssertionVersion:
    return discard_notes(engagement=engagement, actor=actor, items=[(assertion_id, version)])[0]


def retract_note(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int, rationale: str
) -> AssertionVersion:
    """Withdraw the standing version, and dismiss any that is held."""
    with deciding(engagement=engagement, actor=actor):
        reason = new_text(engagement, clean_text(rationale, name="The reason", limit=REASON_LIMIT))
        (named,), histories = _named_versions(engagement, [(assertion_id, version)])
        if _due([named], histories, State.COMMITTED, State.RETRACTED):
            if held := version_in(histories[assertion_id], State.HELD):
                discard_note(engagement=engagement, actor=actor, assertion_id=assertion_id, version=held.number)
            entry = Entry(events.RETRACTED, assertion_id, transitions.about(named), {"rationale": reason})
            (event,) = append_events(engagement=engagement, actor=actor, entries=[entry])
            tally = tally_of(engagement)
            transitions.move(tally, [(named, event)], State.RETRACTED, rationale=reason)
            tally.save()
    return named


def add_and_save(
    *, engagement: Engagement, actor: ActorRef, content: str, how: How, normative_force: str = Force.INFORMATIVE
) -> AssertionVersion:
    with deciding(engagement=engagement, actor=actor):
        held = add_note(engagement=engagement, actor=actor, content=content, how=how, normative_force=normative_force)
        return commit_note(engagement=engagement, actor=actor, assertion_id=held.assertion_id, version=held.number)


def revise_and_save(
    *,
    engagement: Engagement,
    actor: ActorRef,
    assertion: Assertion,
    version: int,
    content: str,
    how: How,
    normative_force: str | None = None,
) -> AssertionVersion:
    with deciding(engagement=engagement, actor=actor):
        held = revise_note(
            engagement=engagement,
            actor=actor,
            assertion=assertion,
            version=version,
            content=content,
            how=how,
            normative_force=normative_force,
        )
        return commit_note(engagement=engagement, actor=actor, assertion_id=assertion.id, version=held.number)


def _named_versions(engagement: Engagement, items: Sequence[Seen]) -> tuple[History, dict[UUID, History]]:
    if not 1 <= len(items) <= BATCH_LIMIT:
        raise Invalid(f"Decide on between 1 and {BATCH_LIMIT:,} notes at a time, not {len(items):,}.")
    histories: dict[UUID, History] = defaultdict(list)
    for version in all_versions().filter(assertion_id__in=[id for id, _ in items]).order_by("number"):
        if version.engagement_id == engagement.id:
            histories[version.assertion_id].append(version)
    named = []
    for assertion_id, number in items:
        if assertion_id not in histories:
            raise NotFound(NO_SUCH_NOTE)
        seen = next((version for version in histories[assertion_id] if version.number == number), None)
        if seen is None:
            raise stale(histories[assertion_id][-1], number)
        named.append(seen)
    return named, histories


def _due(named: History, histories: dict[UUID, History], start: State, end: State) -> History:
    """The versions that have yet to move, once each."""
    for version in named:
        if version.state in (start, end):
            continue
        if version.state in (State.REPLACED, State.SUPERSEDED):
            raise stale(histories[version.assertion_id][-1], version.number)
        why = WRONG_MOVES.get((version.state, end), f"was already {State(version.state).label}.")
        raise Conflict(f"Note #{version.display_number} {why}", code="wrong_state")
    return [version for version in dict.fromkeys(named) if version.state == start]
