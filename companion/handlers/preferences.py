"""A person's own settings and saved filters."""

from django.urls import reverse

from companion.context import Context
from companion.language.requests import filter_words, setting_change
from companion.outcomes import Button, Outcome
from companion.wording import Say
from loomworks.teams.preferences import actions
from loomworks.teams.preferences.filters import ProjectFilter
from loomworks.teams.preferences.selectors import saved_filters


def tune_setting(context: Context) -> Outcome:
    wanted = setting_change(context.message)
    if wanted is None:
        return Outcome(Say.WHICH_SETTING, buttons=[Button(label="Open settings", url=reverse("preferences:settings"))])
    change = actions.tune_setting(person=context.person, key=wanted[0], value=wanted[1])
    facts = {"setting": change.setting.label, "old": change.old, "new": change.new}
    return Outcome(Say.SETTING_CHANGED if change.changed else Say.SETTING_SAME, facts)


def save_filter(context: Context) -> Outcome:
    words = filter_words(context.message)
    criteria = ProjectFilter(
        text=words.text,
        tag=words.tag,
        designation=words.designation,
        needs_me=words.needs_me,
        active_days=words.active_within_days,
    )
    if not criteria:
        return Outcome(Say.FILTER_UNCLEAR)
    name = words.name or criteria.description.removeprefix("projects ").capitalize()
    before = saved_filters(person=context.person).filter(name=name).first()
    say = Say.FILTER_EXISTS if before and ProjectFilter.of(before) == criteria else Say.FILTER_SAVED
    if say.changed:
        actions.save_filter(person=context.person, name=name, criteria=criteria)
    return Outcome(
        say, {"name": name, "terms": criteria.description}, buttons=[Button(label="Show it", url=criteria.url)]
    )
