from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.access import Right, writing
from loomworks.text import clean_line
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.models import AssertionVersion, How
from rooms.memory.room.models import IdempotencyKey
from rooms.memory.selectors import all_versions

KEY_LIMIT = 255


def add_notes_once(
    *, engagement: Engagement, actor: ActorRef, notes: Sequence[NewNote], how: How, source: str | None, key: str | None
) -> list[AssertionVersion]:
    """`add_notes`, but a key that this actor has used before gives back the notes that it made then."""
    if key is None:
        return add_notes(engagement=engagement, actor=actor, notes=notes, how=how, source=source)
    digest = _digest(clean_line(key, name="The Idempotency-Key", limit=KEY_LIMIT))
    request = _digest(ascii((source, notes)))
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        used = IdempotencyKey.objects.filter(engagement=engagement, actor_id=actor.id, key=digest).first()
        if used is None:
            held = add_notes(engagement=engagement, actor=actor, notes=notes, how=how, source=source)
            IdempotencyKey.objects.create(
                engagement=engagement,
                actor_id=actor.id,
                key=digest,
                request=request,
                first_number=held[0].display_number,
                last_number=held[-1].display_number,
            )
            return held
    if used.request != request:
        raise Conflict("That Idempotency-Key was already used for different notes.", code="key_reused")
    numbers = (used.first_number, used.last_number)
    made = all_versions().filter(assertion__engagement=engagement, assertion__display_number__range=numbers, number=1)
    return list(made.order_by("assertion__display_number"))


def _digest(text: str) -> str:
    """Keyed, so that the database alone cannot confirm a guess at an erased note."""
    return salted_hmac("idempotency", text, algorithm="sha256").hexdigest()
