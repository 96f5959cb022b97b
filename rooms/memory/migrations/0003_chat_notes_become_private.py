"""What the first release held from chat, and nobody saved or worked on, goes back to its speaker."""

from typing import Any

from django.db import migrations
from django.db.models import F

TALLY_COLUMN = {"held": "held", "discarded": "dismissed"}


def make_private(apps: Any, schema_editor: Any) -> None:
    Assertion, Version, Status, Tally = (
        apps.get_model("memory", name) for name in ("Assertion", "AssertionVersion", "VersionStatus", "Tally")
    )
    discussed = apps.get_model("considerations", "Consideration").objects.filter(note__isnull=False)
    said = Version.objects.filter(number=1, author_kind="companion", engagement__owner=None)
    said = said.exclude(assertion__in=discussed.values("note__assertion"))
    for note_id, speaker_id, engagement_id in list(said.values_list("assertion", "author_person", "engagement")):
        statuses = Status.objects.filter(assertion=note_id)
        rows = list(statuses.values_list("state", "committed_position", "version__author_person"))
        if any(saved_at or author_id != speaker_id for _, saved_at, author_id in rows):
            continue
        Assertion.objects.filter(id=note_id).update(private_to=speaker_id)
        statuses.update(private_to=speaker_id)
        for column in filter(None, (TALLY_COLUMN.get(state) for state, _, _ in rows)):
            Tally.objects.filter(engagement=engagement_id).update(**{column: F(column) - 1})


class Migration(migrations.Migration):
    dependencies = [("memory", "0002_private_notes"), ("considerations", "0001_initial")]

    operations = [migrations.RunPython(make_private, elidable=True)]
