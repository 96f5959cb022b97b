from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.models import Event
from rooms.memory.events import MOVED
from rooms.memory.models import Assertion, AssertionVersion, How, Source
from rooms.memory.selectors import all_versions
from rooms.memory.uploads.selectors import facts_drawn_from

MOST_REPEATS = 50
Target = Assertion | Source | Engagement


def versions_of(target: Assertion | Source) -> QuerySet[AssertionVersion]:
    """With the shorter facts that a model drew from these notes, which are copies too."""
    ids = {target.id} if isinstance(target, Assertion) else set(target.assertions.values_list("id", flat=True))
    return all_versions().filter(assertion_id__in=ids.union(facts_drawn_from(ids)))


def notes_repeating(version: AssertionVersion) -> list[Assertion]:
    """Other notes with the same words, such as a list's sub-items. Each is a person's own, so none goes unasked."""
    words = version.content[version.layout.get("lead_in", 0) :].strip(" .:")
    if version.text.is_erased or not words:
        return []
    others = Assertion.objects.filter(engagement_id=version.engagement_id).exclude(id=version.assertion_id)
    return list(
        others.filter(versions__text__body__contains=words).distinct().order_by("display_number")[:MOST_REPEATS]
    )


def moved_copies(note: Assertion) -> list[Assertion]:
    """The same note in the place that it was moved from or to, where this project's erasure has no force."""
    moves = Event.objects.filter(kind=MOVED.name)
    ids = [event.data["as"] for event in moves.filter(subject_id=note.id)]
    if note.versions.filter(how=How.MOVED).exists():
        ids += (
            moves.filter(body__contains=str(note.id)).exclude(subject_id=note.id).values_list("subject_id", flat=True)
        )
    unerased = Assertion.objects.filter(id__in=ids, versions__text__salt__gt="")
    return list(unerased.select_related("engagement").distinct())


def phrase_for(target: Target) -> str:
    """What an Operator types to confirm an erasure."""
    if isinstance(target, Assertion):
        return f"erase #{target.display_number}"
    if isinstance(target, Source):
        return f"erase {' '.join(target.name.split())}"
    if target.is_personal:
        raise Invalid("Your space cannot be erased whole. Erase its notes or files one by one.")
    return f"erase {target.address}"
