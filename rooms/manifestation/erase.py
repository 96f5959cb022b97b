from collections.abc import Iterator

from loomworks.record.erasure import Erasure
from loomworks.record.models import ERASED_MARK
from rooms.manifestation.models import Manifestation, ManifestationGroup, Placement
from rooms.manifestation.organising.labels import Labeller
from rooms.manifestation.organising.material import words_of
from rooms.manifestation.organising.words import stems
from rooms.manifestation.selectors.material import notes_from
from rooms.memory.models import AssertionVersion, Source


def erase(erasure: Erasure) -> None:
    if erasure.everything:
        ManifestationGroup.objects.filter(engagement=erasure.engagement).update(
            label=ERASED_MARK, parents=[], rationale=""
        )
        return
    groups = [group for _, group in renamed_groups(erasure)]
    for group in groups:
        group.save()
    sealed = Manifestation.objects.filter(id__in={group.manifestation_id for group in groups}, seal__isnull=False)
    erasure.text_ids.update(sealed.values_list("seal_id", flat=True))


def renamed_groups(erasure: Erasure) -> Iterator[tuple[str, ManifestationGroup]]:
    """A label or a rationale may be made of an erased note's words. Gives the old label, and the group, unsaved."""
    groups = ManifestationGroup.objects.filter(engagement=erasure.engagement)
    # By key, because later snapshots inherit a group's name after the note has left it.
    keys = set(Placement.objects.filter(assertion_id__in=erasure.assertion_ids).values_list("group__key", flat=True))
    file = (
        Source.objects.filter(id=erasure.source_id).values_list("name", flat=True).first() if erasure.source_id else ""
    )
    for group in groups:
        words = "\n".join([group.label, *group.parents, group.rationale])
        if group.key in keys or erasure.appears_in(words) or (file and file in words):
            old = group.label
            _rename(group, erasure)
            yield old, group


def _rename(group: ManifestationGroup, erasure: Erasure) -> None:
    left = group.placements.exclude(assertion_id__in=erasure.assertion_ids).values("version_id")
    notes = [note for note in notes_from(AssertionVersion.objects.filter(id__in=left)) if note.text != ERASED_MARK]
    known = words_of(notes)
    if not notes or not known.issuperset(stems(group.label)) or erasure.appears_in(group.label):
        group.label = Labeller(notes).label(notes)[0] if notes else ERASED_MARK
    group.parents = [part for part in group.parents if notes and known.issuperset(stems(part))]
    group.rationale = ""
