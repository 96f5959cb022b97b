from uuid import UUID

from loomworks.engagements.models import Engagement
from loomworks.record.erasure import Erasure
from loomworks.record.models import Text
from loomworks.record.replay import events_of
from loomworks.teams import events


def erase(erasure: Erasure) -> None:
    """The project's name is a copy of the text that its latest naming gave."""
    if not erasure.digests:
        return
    *_, named = events_of(erasure.engagement, events.CREATED, events.RENAMED)
    if (text_id := UUID(named.text_ids["name"])) in erasure.digests:
        text = Text.objects.get(id=text_id)
        erasure.rewrite(text, text.body[: Engagement._meta.get_field("name").max_length])
        Engagement.objects.filter(id=erasure.engagement.id).update(name=text.body)
