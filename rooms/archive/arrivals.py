"""A project is out of everybody's sight while its archive is loaded, and leaves no trace if that goes wrong."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, models, transaction
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, Membership
from loomworks.errors import Conflict
from loomworks.record.erasure import chunks
from loomworks.record.models import Arrival
from loomworks.record.pacing import paced
from loomworks.record.visibility import unrestricted
from rooms.archive import tables

ABANDONED_AFTER = timedelta(hours=6)


class Overtaken(Conflict):
    code = "import_overtaken"


def make_way(engagement_id: UUID) -> None:
    """An earlier import of the same project, killed or still running, gives way to this one."""
    if earlier := Arrival.objects.filter(engagement=engagement_id).first():
        _take_over_and_discard(earlier)
    if here := Engagement.objects.filter(id=engagement_id).first():
        _refuse(here)


def begin(engagement: Engagement, people: list[Person]) -> Arrival:
    try:
        with transaction.atomic():
            engagement.save(force_insert=True)
            arrival = Arrival.objects.create(engagement=engagement)
    except IntegrityError as error:
        raise Overtaken("This project is being imported at this moment.") from error
    for batch in paced(people):
        Person.objects.bulk_create(batch, ignore_conflicts=True)
    return arrival


@contextmanager
def storing(arrival: Arrival) -> Iterator[None]:
    """A transaction, only while the arrival is still ours."""
    with transaction.atomic():
        if not Arrival.objects.select_for_update().filter(id=arrival.id, started_at=arrival.started_at).exists():
            raise Overtaken("Another import of the same project has taken this one's place.")
        yield


@unrestricted()
def discard(arrival: Arrival, people: Iterable[UUID] = ()) -> None:
    project, turn = arrival.engagement_id, partial(storing, arrival)
    every = [*tables.project_tables(exported=True), *tables.project_tables(exported=False)]
    every.remove(Arrival)
    people = {*people, *Membership.objects.filter(engagement=project).values_list("person", flat=True)}
    with turn():
        names = {name for model in every for name in tables.file_names(model.objects.filter(engagement=project))}
    for name in names:
        if name.startswith(f"{project}/") and ".." not in name:
            default_storage.delete(name)
    # Nothing else points at these rows, and SQLite would scan whole tables to make sure, once for each of them.
    with connection.constraint_checks_disabled():
        for group in reversed(tables.parents_first(every)):
            ids = {
                model: list(model.objects.filter(engagement=project).values_list("id", flat=True)) for model in group
            }
            if _point_at_each_other(group):
                with turn():
                    for model in group:
                        _delete(model, ids[model])
                continue
            for batch in paced(ids[group[0]]):
                with turn():
                    _delete(group[0], batch)
        with turn():
            _delete(Arrival, [arrival.id])
            _delete(Engagement, [project])
    for person in [
        each for chunk in chunks(people) for each in Person.objects.filter(id__in=chunk, is_placeholder=True)
    ]:
        with suppress(IntegrityError):  # Another imported project credits them too.
            person.delete()


def discard_abandoned() -> None:
    """What a killed import left, if nobody has tried it again."""
    for arrival in Arrival.objects.filter(started_at__lt=timezone.now() - ABANDONED_AFTER):
        with suppress(Overtaken):
            _take_over_and_discard(arrival)


def _take_over_and_discard(arrival: Arrival) -> None:
    with storing(arrival):
        arrival.started_at = timezone.now()
        arrival.save(update_fields=["started_at"])
    discard(arrival)


def _refuse(here: Engagement) -> None:
    if here.erased_at is None:
        raise Conflict("This project is already in this installation.", code="already_here")
    raise Conflict(
        f"This project was erased from this installation on {here.erased_at.day} {here.erased_at:%B %Y}. Its record "
        "stays here to show that, so the archive cannot take its place. Import it into another installation, or start "
        "a new project here and upload the originals from the archive's “files” folder.",
        code="erased_here",
    )


def _point_at_each_other(group: list[type[models.Model]]) -> bool:
    return any(link.related_model in group for link in tables.columns(group[0], models.ForeignKey))


def _delete(model: type[models.Model], ids: list[UUID]) -> None:
    """Without Django's search for dependent rows, which have gone already."""
    for chunk in chunks(ids):
        model._base_manager.filter(pk__in=chunk)._raw_delete(connection.alias)
