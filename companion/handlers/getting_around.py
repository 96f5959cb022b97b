"""Opening and closing projects, going to a page, and saying where you are."""

from django.urls import reverse

from companion.context import Context
from companion.handlers.progress import waiting_counts
from companion.intents import Intent
from companion.language.places import place_in, project_in, project_words
from companion.language.requests import shared_words
from companion.outcomes import PROJECTS_OFFERED, Button, Outcome, project_buttons
from companion.wording import Say
from loomworks.engagements.models import Engagement
from loomworks.text import counted

# Place -> (what the reply calls it, its URL's name).
PROJECT_PAGES = {
    "memory": ("the Memory room", "memory:room"),
    "manifestation": ("the Manifestation room", "manifestation:room"),
    "shaping": ("the Shaping room", "shaping:room"),
    "rendering": ("the Rendering room", "rendering:room"),
    "considerations": ("the list of considerations", "considerations:list"),
    "brief": ("the brief", "briefs:brief"),
    "members": ("the list of members", "teams:members"),
}
OWN_PAGES = {
    "inbox": ("your inbox", "inbox:list"),
    "library": ("the Library", "rendering:library"),
    "settings": ("the settings page", "preferences:settings"),
    "permissions": ("the Permissions page", "grants:permissions"),
    "home": ("your list of projects", "teams:projects"),
}


def set_focus(context: Context, project: Engagement | None) -> None:
    context.conversation.focus = project
    context.conversation.save(update_fields=["focus"])


def open_engagement(context: Context) -> Outcome:
    words = project_words(context.message)
    meant = _projects_named(context, words)
    if len(meant) != 1:
        offered = (meant or context.projects)[:PROJECTS_OFFERED]
        buttons = [Button(label=str(each), say=f"Open project {each.address}") for each in offered]
        return Outcome(Say.NO_SUCH_PROJECT if words and not meant else Say.WHICH_PROJECT, buttons=buttons)
    (project,) = meant
    say = Say.ALREADY_OPEN if context.conversation.focus_id == project.id else Say.PROJECT_OPENED
    if say.changed:
        set_focus(context, project)
    return Outcome(say, {"name": project.name}, subject=project, go_to=reverse("memory:room", args=[project.id]))


def close_engagement(context: Context) -> Outcome:
    home = reverse("teams:projects")
    if context.conversation.focus_id is None:
        return Outcome(Say.NO_FOCUS, go_to=home)
    set_focus(context, None)
    return Outcome(Say.PROJECT_CLOSED, go_to=home)


def navigate(context: Context) -> Outcome:
    place = place_in(context.message)
    if place is None:
        return Outcome(Say.WHICH_PLACE)
    if place == "space":
        name, url = "Your space", reverse("memory:room", args=[context.person.space.id])
    elif place in OWN_PAGES:
        name, url = OWN_PAGES[place][0], reverse(OWN_PAGES[place][1])
    elif within := context.engagement if place == "memory" else context.project:
        name, url = PROJECT_PAGES[place][0], reverse(PROJECT_PAGES[place][1], args=[within.id])
    else:
        return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, Intent.NAVIGATE))
    return Outcome(Say.PLACE, {"place": name}, go_to=url)


def orient(context: Context) -> Outcome:
    where = f"You are in {context.engagement.name}." if context.engagement else "No project is open."
    others = [each for each in context.projects if each != context.engagement][:PROJECTS_OFFERED]
    counts = [counted(count, noun) for noun, count in waiting_counts(context).items() if count]
    return Outcome(
        Say.ORIENTATION,
        {
            "where": f"{where} You have {counted(len(context.projects), 'project')}.",
            "waiting": f"Waiting for you: {', '.join(counts)}." if counts else "Nothing is waiting for you here.",
        },
        buttons=[Button(label=f"Open {each.name}", say=f"Open project {each.address}") for each in others],
    )


def _projects_named(context: Context, words: str) -> list[Engagement]:
    """By address, by whole name, or else by the most words in common."""
    for field in ("address", "name"):
        if said := project_in(context.message, [getattr(each, field) for each in context.projects]):
            return [each for each in context.projects if getattr(each, field).casefold() == said.casefold()]
    overlaps = {each: shared_words(words, each.name) for each in context.projects}
    most = max(overlaps.values(), default=0)
    return [each for each, overlap in overlaps.items() if overlap == most > 0]
