"""Which project a permission, or the taking back of one, is about. In doubt it is refused, and never the open one."""

import re
from collections.abc import Iterable, Sequence

from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.language.dates import MONTH_NAMES
from loomworks.language.words import content_terms

THIS_PROJECT = "in this project"
EVERYWHERE = re.compile(
    r"\b(?:(?:in|for|on|across) (?:all|any|every|each)(?: of)?(?: my| our| the)? projects?|everywhere|anywhere)\b", re.I
)
HERE = re.compile(r"\b(?:(?:in|for|on) (?:this|the current) project|here)\b", re.I)
EXCEPTED = re.compile(rf"\b(?:not|never|except|apart from|other than) (?:{HERE.pattern})", re.I)
A_NAME = re.compile(
    rf"\b(?i:in) (?:the )?[\"“]?(?!(?i:{'|'.join(MONTH_NAMES)})\b)[A-Z]|\b(?i:for) (?:the )?[A-Z]\w* [A-Z]"
    r"|\bE\d{4}|\b(?i:in|for|on) [^,.]*\b(?i:project)\b"
)
A_PLACE = re.compile(r"\b(?:in|for|on|of) ([^,.]+)", re.I)


def names_of(projects: Iterable[Engagement]) -> list[str]:
    return [name for project in projects for name in (project.name, project.address)]


def with_project_as_here(text: str, names: Sequence[str]) -> tuple[str | None, str]:
    """The project that the text names, and the text with "in this project" in its place."""
    text = " ".join(text.split())
    for name in sorted(names, key=len, reverse=True):
        mention = rf"\b(?:in|for|on) (?:the )?(?:project )?[\"“]?{re.escape(name)}(?!\w)[\"”]?(?: project)?"
        if found := re.search(mention, text, re.I):
            return name, f"{text[: found.start()]}{THIS_PROJECT}{text[found.end() :]}"
    return None, text


def project_meant(
    message: str, projects: Sequence[Engagement], *, open_project: Engagement | None, default: Engagement | None
) -> Engagement | None:
    """None stands for all projects. `default` serves when the message says nothing of where."""
    name, text = with_project_as_here(message, names_of(projects))
    if EXCEPTED.search(text) or _names_another(HERE.sub(",", EVERYWHERE.sub(",", text)), projects):
        raise Invalid("I cannot tell which project you mean. Name one of yours in full, or say “in all my projects”.")
    if name:
        named = [each for each in projects if name.casefold() in (each.name.casefold(), each.address.casefold())]
        if len(named) > 1:
            raise Invalid(
                f"Several of your projects are called {name}. Name one by its address, such as {named[0].address}."
            )
        return named[0]
    if HERE.search(text):
        if open_project is None:
            raise Invalid("No project is open, so I cannot tell which one you mean. Open it, or name it.")
        return open_project
    return None if EVERYWHERE.search(text) else default


def _names_another(rest: str, projects: Sequence[Engagement]) -> bool:
    """A project that is somebody else's, misspelt, half named, or a second one."""
    said, places = set(content_terms(rest)), set(content_terms(" ".join(A_PLACE.findall(rest))))
    names = [set(content_terms(project.name)) for project in projects]
    return bool(A_NAME.search(rest)) or any(name & places or (len(name) > 1 and name <= said) for name in names)
