from collections.abc import Iterable
from uuid import UUID

from django.db.models import Count

from loomworks.record.erasure import Erasure, chunks
from loomworks.record.models import ERASED_MARK, Event, Text
from rooms.memory import transitions
from rooms.memory.models import Assertion, AssertionVersion, Source, State, VersionStatus
from rooms.memory.selectors import tally_of

ENDINGS: dict[str, str] = {State.HELD: State.DISCARDED, State.COMMITTED: State.RETRACTED}


def erase(erasure: Erasure) -> None:
    for chunk in chunks(erasure.assertion_ids):
        for ids in AssertionVersion.objects.filter(assertion__in=chunk).values_list("text_id", "status__rationale_id"):
            erasure.text_ids.update(filter(None, ids))
        Assertion.objects.filter(id__in=chunk).update(heading=[], locator="")
        VersionStatus.objects.filter(assertion__in=chunk, heading__isnull=False).update(heading=None)
    for chunk in chunks(erasure.changed[VersionStatus]):
        erasure.changed[Assertion].update(
            VersionStatus.objects.filter(id__in=chunk).values_list("assertion", flat=True)
        )
    # A note's event has a digest of its heading and source's name, under its text's salt.
    for chunk in chunks(erasure.changed[Assertion]):
        for version in AssertionVersion.objects.filter(assertion__in=chunk).select_related("text"):
            if not version.text.is_erased:
                erasure.rewrite(version.text, version.content)
    erasure.reworded_ids |= erasure.changed[Assertion]
    sources = Source.objects.filter(engagement=erasure.engagement)
    for source in sources if erasure.everything else sources.filter(id__in=[erasure.source_id]):
        source.name = f"{ERASED_MARK} {source.id}"
        source.save(update_fields=["name"])


def live_versions(assertion_ids: Iterable[UUID]) -> dict[str, list[UUID]]:
    """The versions that an erasure ends, by the state that each will have."""
    found: dict[str, list[UUID]] = {ending: [] for ending in ENDINGS.values()}
    for chunk in chunks(assertion_ids):
        for version_id, state in VersionStatus.objects.filter(assertion__in=chunk).values_list("version", "state"):
            if state in ENDINGS:
                found[ENDINGS[state]].append(version_id)
    return found


def end_versions(ending: dict[str, list[UUID]], event: Event, *, rationale: Text | None) -> None:
    """An erased note must not stay among the facts. They all end at one event, since there may be very many."""
    tally = tally_of(event.engagement)
    for state, version_ids in ending.items():
        for chunk in chunks(version_ids):
            statuses = VersionStatus.objects.filter(version__in=chunk)
            for was, owner_id, count in statuses.values_list("state", "private_to").annotate(Count("id")):
                if owner_id is None:
                    transitions.count(tally, was, -count)
                    transitions.count(tally, state, count)
            statuses.update(
                state=state,
                ended_position=event.position,
                ended_at=event.at,
                ended_by=event.responsible,
                rationale=rationale if state == State.RETRACTED else None,
            )
    tally.position = event.position  # Which retires every stored answer and cached index.
    tally.save()
