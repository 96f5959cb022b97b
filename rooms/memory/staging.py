"""Too many notes for one transaction are held out of everybody's sight, and then shown all at once."""

from collections.abc import Iterable
from uuid import UUID

from django.contrib.auth.hashers import make_password

from loomworks.accounts.actors import ActorRef
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.erasure import chunks
from loomworks.record.log import append_event
from loomworks.record.visibility import unrestricted
from rooms.memory import events, transitions
from rooms.memory.models import Assertion, State, VersionStatus
from rooms.memory.selectors import tally_of

# A staged note is private to this placeholder, as whom nobody can sign in.
NOBODY = UUID("00000000-0000-4000-8000-00000000b0d1")


def nobody() -> Person:
    name = {"username": f"imported-{NOBODY.hex}", "display_name": "Imports under way", "password": make_password(None)}
    return Person.objects.get_or_create(id=NOBODY, defaults={**name, "is_active": False, "is_placeholder": True})[0]


@unrestricted()
def reveal(*, engagement: Engagement, actor: ActorRef, assertion_ids: Iterable[UUID]) -> int:
    """The caller holds the project's lock. Gives how many were still staged."""
    shown: dict[str, UUID] = {}
    for chunk in chunks(assertion_ids):
        statuses = VersionStatus.objects.filter(assertion__in=chunk).values_list(
            "assertion", "version", "state", "private_to"
        )
        staged = {note: version for note, version, *rest in statuses if rest == [State.HELD, NOBODY]}
        VersionStatus.objects.filter(version__in=staged.values()).update(private_to=None)
        Assertion.objects.filter(id__in=staged).update(private_to=None)
        shown |= {str(note): version for note, version in staged.items()}
    if shown:
        event = append_event(
            engagement=engagement, actor=actor, kind=events.REVEALED, subject_id=engagement.id, data={"notes": shown}
        )
        tally = tally_of(engagement)
        tally.held += len(shown)
        tally.save()
        transitions.follow_holding(event)
    return len(shown)
