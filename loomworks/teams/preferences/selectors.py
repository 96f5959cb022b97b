import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import live_memberships, projects_of
from loomworks.teams.preferences.filters import ProjectFilter, tag_name
from loomworks.teams.preferences.models import Preference, SavedFilter, Tag
from loomworks.teams.preferences.registry import SETTINGS, Value


def settings_of(*, person: Person) -> dict[str, Value]:
    """Every setting's value, chosen or default."""
    chosen = dict(Preference.objects.filter(person=person).values_list("key", "value"))
    chosen["time_zone"] = person.time_zone
    return {key: chosen.get(key, setting.default) for key, setting in SETTINGS.items()}


def tags_of(*, person: Person) -> dict[UUID, list[str]]:
    """The person's tags on each of their projects."""
    tags = defaultdict(list)
    rows = Tag.objects.filter(person=person, engagement__in=projects_of(person)).order_by("name")
    for engagement_id, name in rows.values_list("engagement_id", "name"):
        tags[engagement_id].append(name)
    return dict(tags)


def saved_filters(*, person: Person) -> QuerySet[SavedFilter]:
    return SavedFilter.objects.filter(person=person).order_by("name")


def projects_needing(person: Person) -> Iterable[UUID]:
    return import_string(settings.PROJECTS_NEEDING)(person)


def filter_projects(*, person: Person, criteria: ProjectFilter) -> QuerySet[Engagement]:
    """Most recently active first. Each row has the person's `designation`."""
    mine = live_memberships(person).filter(engagement=OuterRef("id"))
    archived = Q(state=Engagement.State.ARCHIVED)
    conditions = [archived if criteria.archived else ~archived, *map(_mentioning, criteria.text.split())]
    if criteria.tag:
        tagged = Tag.objects.filter(person=person, name=tag_name(criteria.tag))
        conditions.append(Q(id__in=tagged.values("engagement_id")))
    if criteria.designation:
        conditions.append(Q(designation=criteria.designation))
    if criteria.needs_me:
        conditions.append(Q(id__in=projects_needing(person)))
    if criteria.active_days:
        conditions.append(Q(last_event_at__gte=timezone.now() - timedelta(days=criteria.active_days)))
    projects = projects_of(person).annotate(designation=Subquery(mine.values("designation")))
    return projects.filter(*conditions).order_by("-last_event_at", "id")


def _mentioning(word: str) -> Q:
    # SQLite's LIKE ignores case only in ASCII; its regular expressions are Python's.
    in_name = Q(name__iregex=re.escape(word))
    address = re.fullmatch(r"[eE]([0-9]{1,9})", word)
    return in_name | Q(number=int(address[1])) if address else in_name
