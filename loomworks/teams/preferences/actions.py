from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from uuid import UUID

from django.db import transaction

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation, Engagement
from loomworks.errors import Forbidden, Invalid, NotFound
from loomworks.record.access import Right, writing
from loomworks.teams.preferences.filters import MAX_ACTIVE_DAYS, ProjectFilter, tag_name
from loomworks.teams.preferences.models import MAX_FILTER_NAME_LENGTH, MAX_TAG_LENGTH, Preference, SavedFilter, Tag
from loomworks.teams.preferences.registry import SETTINGS, Setting, Value
from loomworks.teams.preferences.selectors import saved_filters, settings_of
from loomworks.text import clean_line

MAX_TAGS = 20
MAX_FILTERS = 100


@dataclass(frozen=True)
class SettingChange:
    setting: Setting
    old: Value
    new: Value

    @property
    def changed(self) -> bool:
        return self.old != self.new


def tune_setting(*, person: Person, key: str, value: Value) -> SettingChange:
    if key not in SETTINGS:
        raise Invalid(f"There is no such setting. The settings are {', '.join(SETTINGS)}.")
    try:
        change = SettingChange(SETTINGS[key], settings_of(person=person)[key], SETTINGS[key].parse(str(value)))
    except ValueError as error:
        raise Invalid(str(error)) from error
    if change.changed and key == "time_zone":
        # It lives on the person, since every request needs it.
        person.time_zone = str(change.new)
        person.save(update_fields=["time_zone"])
    elif change.changed:
        Preference.objects.update_or_create(person=person, key=key, defaults={"value": change.new})
    return change


@transaction.atomic
def tune_settings(*, person: Person, values: Mapping[str, Value]) -> list[SettingChange]:
    """All or none."""
    return [tune_setting(person=person, key=key, value=value) for key, value in values.items()]


def set_tags(*, engagement: Engagement, actor: ActorRef, names: Iterable[str]) -> list[str]:
    """Replace the person's own tags on a project."""
    if actor.kind == ActorKind.AGENT:
        raise Forbidden("Tags are a person's own.")
    wanted = sorted({_clean_tag(name) for name in names} - {""})
    if len(wanted) > MAX_TAGS:
        raise Invalid(f"That is {len(wanted)} tags; a project can have {MAX_TAGS}.")
    with writing(engagement=engagement, actor=actor, right=Right.READ):
        Tag.objects.filter(engagement=engagement, person=actor.responsible).delete()
        Tag.objects.bulk_create(Tag(engagement=engagement, person=actor.responsible, name=name) for name in wanted)
    return wanted


def save_filter(*, person: Person, name: str, criteria: ProjectFilter) -> SavedFilter:
    """A name that is already in use is given the new criteria."""
    name = clean_line(name, name="The filter's name", limit=MAX_FILTER_NAME_LENGTH)
    text = clean_line(criteria.text, name="The filter's text", required=False)
    criteria = replace(criteria, text=text, tag=_clean_tag(criteria.tag))
    if not criteria:
        raise Invalid("A filter needs something to filter by: text, a tag, a designation, “needs me” or activity.")
    if criteria.designation not in ("", *Designation.values):
        raise Invalid(f"The designation must be one of: {', '.join(Designation.values)}.")
    if not 0 <= (criteria.active_days or 0) <= MAX_ACTIVE_DAYS:
        raise Invalid(f"Recent activity can reach back {MAX_ACTIVE_DAYS:,} days at most.")
    if saved_filters(person=person).exclude(name=name).count() >= MAX_FILTERS:
        raise Invalid(f"You have {MAX_FILTERS} saved filters, which is the limit. Delete one first.")
    return SavedFilter.objects.update_or_create(person=person, name=name, defaults=asdict(criteria))[0]


def delete_filter(*, person: Person, filter_id: UUID) -> None:
    if not saved_filters(person=person).filter(id=filter_id).delete()[0]:
        raise NotFound("You have no such filter.")


def _clean_tag(raw: str) -> str:
    if "," in raw:
        raise Invalid("A tag cannot contain a comma.")
    return clean_line(tag_name(raw), name="A tag", limit=MAX_TAG_LENGTH, required=False)
