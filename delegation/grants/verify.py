from collections.abc import Iterator

from delegation.grants import events
from delegation.grants.models import TERMS, ApprovalCard, Grant
from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of

CARD_COLUMNS = ("id", "person_id", "capability", "arguments", "instruction_id", "state", "grant_id")
STATE_AFTER = {
    events.REQUESTED: ApprovalCard.State.PENDING,
    events.PRE_AUTHORIZED: ApprovalCard.State.PRE_AUTHORIZED,
    events.APPROVED: ApprovalCard.State.APPROVED,
    events.DECLINED: ApprovalCard.State.DECLINED,
}


def verify(engagement: Engagement) -> Iterator[Problem]:
    grants, cards = Replay("grant"), Replay("approval card")
    for event in events_of(engagement, events.TERMS_SET):
        grants.set(event, **event.data)
    yield from grants.compare(Grant.objects.filter(engagement=engagement).values("id", "version_id", *TERMS))

    states = {kind.name: state for kind, state in STATE_AFTER.items()}
    for event in events_of(engagement, *STATE_AFTER):
        cards.set(event, state=states[event.kind], grant_id=event.data.get("grant") or event.authority.get("grant"))
        if "capability" in event.data:
            cards.set(
                event, person_id=event.responsible_id, instruction_id=event.text_ids.get("instruction"), **event.data
            )
    yield from cards.compare(ApprovalCard.objects.filter(engagement=engagement).values(*CARD_COLUMNS))
