"""Which note took the place of which. The link is the reason given for withdrawing the old one."""

from uuid import UUID

from loomworks.engagements.models import Engagement
from rooms.memory.models import Assertion, State, VersionStatus

REPLACED_BY = "Replaced by #"


def replacement_reason(number: int) -> str:
    return f"{REPLACED_BY}{number}."


def successors(engagement: Engagement) -> dict[UUID, UUID]:
    """For each replaced note, the last of the notes that followed it."""
    withdrawn = VersionStatus.objects.filter(
        engagement=engagement, state=State.RETRACTED, rationale__body__regex=rf"^{REPLACED_BY}[0-9]{{1,9}}\.$"
    )
    replaced = withdrawn.order_by("-ended_position").values_list("assertion_id", "rationale__body")
    links = [(old, int(reason.removeprefix(REPLACED_BY)[:-1])) for old, reason in replaced]
    if not links:
        return {}
    numbers = [number for _, number in links]
    span = Assertion.objects.filter(engagement=engagement, display_number__range=(min(numbers), max(numbers)))
    ids = dict(span.values_list("display_number", "id"))
    last: dict[UUID, UUID] = {}
    for old, number in links:  # Newest first, so a successor's own successor is already known.
        if new := ids.get(number):
            last[old] = last.get(new, new)
    return last
