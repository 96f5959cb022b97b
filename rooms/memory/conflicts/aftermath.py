"""What follows from new flags, in the transaction that stores them."""

from collections import Counter
from collections.abc import Sequence

from django.urls import reverse

from loomworks.jobs.run import JobRun
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from loomworks.text import counted
from rooms.memory.conflicts.contradictions import open_contradictions
from rooms.memory.conflicts.models import Flag
from rooms.memory.inheritance import inherit_mark
from rooms.memory.models import Assertion, AssertionVersion


def follow_flags(run: JobRun, flags: Sequence[Flag]) -> None:
    if flags:
        _pass_on_marks(run, flags)
        _tell_those_who_saved(run, flags)


def _pass_on_marks(run: JobRun, flags: Sequence[Flag]) -> None:
    """A note that repeats or contradicts an internal one is about the same fact."""
    pairs = [(flag.held.assertion_id, flag.saved.assertion_id) for flag in flags]
    # Read again: a mark may have changed while the notes were compared.
    notes = Assertion.objects.select_related("source").in_bulk({note for pair in pairs for note in pair})
    for new, old in pairs:
        if notes[old].is_internal and not notes[new].is_internal:
            inherit_mark(engagement=run.engagement, actor=run.actor, note=notes[new], original=notes[old])


def _tell_those_who_saved(run: JobRun, flags: Sequence[Flag]) -> None:
    """They saved before the check came, so they saw no flag. One unread notification is enough."""
    flagged = open_contradictions().filter(held__in={flag.held_id for flag in flags}).values("held_id")
    versions = AssertionVersion.objects.filter(id__in=flagged).select_related("status__committed_by")
    url = f"{reverse('memory:room', args=[run.engagement.id])}?show=contradictions"
    for person, count in Counter(version.status.committed_by for version in versions).items():
        if person and not Notification.objects.filter(person=person, url=url, read_at=None).exists():
            message = f"{counted(count, 'note')} that you saved may contradict another saved note."
            notify(person=person, engagement=run.engagement, kind=Notification.Kind.ATTENTION, message=message, url=url)
