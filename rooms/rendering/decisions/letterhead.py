"""The team’s name and logo, which an Operator sets."""

from typing import IO
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.text import clean_line
from rooms.rendering import events, selectors, storage
from rooms.rendering.logos import clean_logo
from rooms.rendering.models import Letterhead


def set_letterhead(
    *,
    engagement: Engagement,
    actor: ActorRef,
    team_name: str | None = None,
    logo: IO[bytes] | None = None,
    remove_logo: bool = False,
) -> Letterhead:
    """What is left out stays as it is. Artifacts that exist keep the letterhead that they were made with."""
    picture = clean_logo(logo) if logo else None
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        letterhead = selectors.letterhead_of(engagement)
        if team_name is not None:
            letterhead.team_name = clean_line(team_name, name="The team’s name", limit=120, required=False)
        if (picture or remove_logo) and (old := letterhead.logo.name):
            transaction.on_commit(lambda: storage.discard([old]))
            letterhead.logo = ""
        if picture:
            try:
                letterhead.logo = default_storage.save(f"{engagement.id}/logos/{uuid4().hex}.png", ContentFile(picture))
            except OSError as error:
                raise Conflict(f"The logo could not be stored: {error.strerror}.", code="storage_failed") from error
        append_event(
            engagement=engagement,
            actor=actor,
            kind=events.LETTERHEAD_SET,
            subject_id=letterhead.id,
            data={"has_logo": bool(letterhead.logo)},
            texts={"team_name": new_text(engagement, letterhead.team_name)},
        )
        letterhead.save()
    return letterhead
