from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from rooms.manifestation import events
from rooms.manifestation.models import Manifestation
from rooms.manifestation.selectors.material import labels_digest, placements_digest


def verify(engagement: Engagement) -> Iterator[Problem]:
    replay = Replay("snapshot")
    for event in events_of(engagement, events.REQUESTED, events.DERIVED):
        data = event.data
        if event.kind == events.REQUESTED.name:
            replay.set(event, number=data["number"], position=data["position"], state=Manifestation.State.DERIVING)
        else:
            replay.set(
                event,
                state=Manifestation.State.READY,
                note_count=data["notes"],
                seal_id=event.text_ids["seal"],
                placements=data["placements"],
                labels=True,
            )
    saved = Manifestation.objects.filter(engagement=engagement).exclude(number=None, state__startswith="preview")
    yield from replay.compare(_row(each) for each in saved.select_related("seal"))


def _row(manifestation: Manifestation) -> dict[str, object]:
    seal = manifestation.seal
    labels = seal is not None and (seal.is_erased or seal.body == labels_digest(manifestation))
    return vars(manifestation) | {"placements": placements_digest(manifestation), "labels": labels}
