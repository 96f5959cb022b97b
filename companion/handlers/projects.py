"""Starting a project by conversation: one plain question at a time, ending at the same brief as the form."""

from django.urls import reverse

from companion.classifier.classify import Classification
from companion.context import Context
from companion.handlers.getting_around import set_focus
from companion.intents import Intent
from companion.language import guards, talk
from companion.language.note_text import LEAD_IN
from companion.language.phrasing import unquoted
from companion.language.requests import project_name
from companion.outcomes import PROJECTS_OFFERED, Button, Outcome, bulleted, project_buttons
from companion.wording import Say
from loomworks.engagements.models import Engagement
from loomworks.record.access import Right, access_engagement
from loomworks.teams.briefs.decisions import amend_brief, finalise_brief, start_project
from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.review import find_gaps
from loomworks.teams.briefs.selectors import Brief, read_brief

NAME = "name"
# An answer is a statement, so the classifier takes it for one of these.
STATEMENTS = {Intent.ADD_KNOWLEDGE, Intent.REMEMBER_ABOUT_ME, Intent.GENERAL_CONVERSATION}
# "Short and formal" answers the question about voice, though out of context it would tune a setting.
LOOKALIKES = {"voice": {Intent.TUNE_SETTING, Intent.REQUEST_REVISION}, "purpose": {Intent.REQUEST_DRAFT}}
LAST_QUESTION = " That was the last question. Say “finalise the brief” when you are happy with it."


def create_project(context: Context) -> Outcome:
    name = project_name(context.message)
    return _start(context, name) if name else Outcome(Say.ASK_NAME, asks=NAME)


def question(asks: str) -> str:
    return Say.ASK_NAME.text if asks == NAME else PARTS[asks].question


def question_buttons(asks: str) -> list[Button]:
    stop = Button(label="No more questions", say="No more questions")
    return [stop] if asks == NAME else [Button(label="Skip", say="Skip"), stop]


def is_an_answer(context: Context, classification: Classification) -> bool:
    """Whether the message answers the open question, or is another intent, which works as it always does."""
    message, asks = context.message, context.open_question
    if classification.by == "hint":
        return classification.label == Intent.CREATE_PROJECT
    if talk.says_skip(message) or talk.says_stop(message):
        return True
    if classification.by == "pattern" or message.endswith("?") or LEAD_IN.match(message):
        return False
    if talk.pleasantry_for(message) or guards.is_plain_yes(message):
        return False
    is_a_name = asks == NAME and (len(message.split()) <= 3 or classification.intent == Intent.CREATE_PROJECT)
    return is_a_name or classification.intent in STATEMENTS | LOOKALIKES.get(asks, set())


def take_answer(context: Context) -> Outcome:
    asks, project, skipped = context.open_question, context.new_project, talk.says_skip(context.message)
    if talk.says_stop(context.message) or (skipped and project is None):
        return Outcome(Say.INTERVIEW_STOPPED, asks="", subject=project, buttons=_next_steps(project) if project else ())
    if project is None:
        return _start(context, project_name(context.message) or unquoted(context.message).rstrip("."))
    brief = read_brief(engagement=project)
    if not skipped:
        amended = amend_brief(
            engagement=project, actor=context.actor, parts={asks: context.message}, version=brief.version
        )
        skipped = amended.version == brief.version
    later = list(PARTS)[list(PARTS).index(asks) + 1 :]
    following = next((part for part in later if not brief.parts[part]), "")
    return Outcome(
        Say.BRIEF_SKIPPED if skipped else Say.BRIEF_ANSWERED,
        {"name": project.name, "part": PARTS[asks].label, "end": "" if following else LAST_QUESTION},
        asks=following,
        subject=project,
        buttons=() if following else _next_steps(project),
    )


def review_project_draft(context: Context) -> Outcome:
    project = context.new_project or context.project
    if project is None:
        return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, Intent.REVIEW_PROJECT_DRAFT))
    brief = read_brief(engagement=project)
    parts = [f"{PARTS[name].label}: {text or 'not given'}" for name, text in brief.parts.items()]
    gaps = f"\n\nStill open:\n{bulleted(_gaps(brief))}" if _gaps(brief) else ""
    facts = {"name": project.name, "lines": bulleted(parts) + gaps}
    return Outcome(Say.BRIEF, facts, subject=project, buttons=[_brief_link(project)])


def commit_project_draft(context: Context) -> Outcome:
    project = context.new_project or context.project
    if project is None:
        return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, Intent.COMMIT_PROJECT_DRAFT))
    facts = {"name": project.name}
    if project.state != Engagement.State.CANDIDATE:
        unfinished = [each for each in context.projects if each.state == Engagement.State.CANDIDATE]
        others = [
            Button(label=f"Finalise {each.name}", intent=Intent.COMMIT_PROJECT_DRAFT, engagement_id=str(each.id))
            for each in unfinished[:PROJECTS_OFFERED]
        ]
        return Outcome(Say.ALREADY_FINAL, facts, buttons=others)
    if not guards.says_finalise(context.message):
        return Outcome(Say.FINALISE_PLAINLY, facts, subject=project, buttons=_next_steps(project))
    access_engagement(actor=context.actor, engagement_id=project.id, right=Right.MANAGE)
    brief, waive_rest = read_brief(engagement=project), guards.waives_the_rest(context.message)
    if not waive_rest and (brief.open_findings or not brief.is_reviewed):
        waive = Button(label="Waive the rest and finalise", say="Waive the rest and finalise the brief")
        lines = bulleted(_gaps(brief) or ["Its review has not finished."])
        return Outcome(
            Say.FINDINGS_OPEN, facts | {"lines": lines}, asks="", subject=project, buttons=[_brief_link(project), waive]
        )
    finalise_brief(engagement=project, actor=context.actor, version=brief.version, waive_rest=waive_rest)
    return Outcome(
        Say.PROJECT_FINALISED, facts, asks="", subject=project, go_to=reverse("memory:room", args=[project.id])
    )


def _start(context: Context, name: str) -> Outcome:
    project = start_project(name=name, actor=context.actor, candidate=True)
    set_focus(context, project)
    facts = {"name": project.name, "address": project.address}
    # The open project is the page's, so the page must follow, or what is said next would go to the old one.
    page = reverse("memory:room", args=[project.id]) if context.engagement else ""
    return Outcome(Say.PROJECT_STARTED, facts, asks=next(iter(PARTS)), subject=project, go_to=page)


def _gaps(brief: Brief) -> list[str]:
    if brief.is_reviewed:
        return [finding.message.body for finding in brief.open_findings]
    return [gap.message for gap in find_gaps(brief.parts)]


def _brief_link(project: Engagement) -> Button:
    return Button(label="Open the brief", url=reverse("briefs:brief", args=[project.id]))


def _next_steps(project: Engagement) -> list[Button]:
    return [_brief_link(project), Button(label="Finalise", say="Finalise the brief", engagement_id=str(project.id))]
