from collections.abc import Iterator

from delegation.agents import events
from delegation.agents.models import Credential
from loomworks.engagements.models import Engagement
from loomworks.record.models import AgentSession
from loomworks.record.replay import Problem, Replay, events_of

COLUMNS = ("id", "agent_id", "issued_by_id", "issuing_event_id", "expires_at", "revoked_at")


def verify(engagement: Engagement) -> Iterator[Problem]:
    replay = Replay("credential")
    for event in events_of(engagement, events.ISSUED, events.REVOKED):
        if event.kind == events.REVOKED.name:
            replay.set(event, revoked_at=event.at)
            continue
        replay.set(
            event,
            agent_id=event.data["agent"],
            issued_by_id=event.responsible_id,
            issuing_event_id=event.id,
            expires_at=event.data["expires_at"],
            revoked_at=None,
        )
    credentials = Credential.objects.filter(engagement=engagement)
    yield from replay.compare(credentials.values(*COLUMNS))

    issued = set(credentials.values_list("id", "agent_id", "issued_by_id"))
    sessions = AgentSession.objects.filter(engagement=engagement, basis=AgentSession.Basis.CREDENTIAL)
    for session_id, *chain in sessions.values_list("id", "basis_id", "agent_id", "responsible_id"):
        if tuple(chain) not in issued:
            yield Problem(None, f"no credential accounts for session {session_id}")
