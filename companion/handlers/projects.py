"""Starting a project by conversation: one plain question at a time, ending at the same brief as the form."""

from itertools import pairwise

from django.urls import reverse
from django.utils import timezone

from companion.classifier.classify import Classification
from companion.context import QUESTION_LIFE, Context
from companion.handlers.getting_around import set_focus
from companion.intents import Intent
from companion.language import guards, talk
from companion.language.note_text import LEAD_IN, Rewording, changed_text
from companion.language.phrasing import pattern, unquoted
from companion.language.questions import is_question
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
# "Keep it short" and "Drop nothing" sound like these, and an instruction that was meant would have matched a pattern.
DECISIONS = {
    Intent.COMMIT_ASSERTION,
    Intent.DISCARD_HELD,
    Intent.CHANGE_ASSERTION,
    Intent.FORGET_ABOUT_ME,
    Intent.UPDATE_ACTION,
}
ANSWERED = {Say.BRIEF_ANSWERED.name, Say.BRIEF_CORRECTED.name, Say.PROJECT_STARTED.name}
TURNS_READ = 10
SHORT_ANSWER = 4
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
    if classification.intent in DECISIONS:
        return not guards.touches_a_decision(message)
    if classification.intent == Intent.TUNE_SETTING and not pattern(
        r"\b(?:you|your\w*|repl\w+|answers|zone|dictation)\b"
    ).search(message):
        return True
    # "List of members only" opens like a look-up, and here it is more likely an answer.
    is_in_doubt = classification.by == "form" and not is_question(message)
    return is_a_name or is_in_doubt or classification.intent in STATEMENTS | LOOKALIKES.get(asks, set())


def is_a_correction(context: Context) -> bool:
    """Of the answer that was just given."""
    last = context.previous
    just_answered = last is not None and last.wording in ANSWERED and timezone.now() - last.created_at <= QUESTION_LIFE
    return just_answered and talk.correction_in(context.message) is not None


def correct_answer(context: Context) -> Outcome:
    turns = list(context.conversation.turns.order_by("-created_at")[:TURNS_READ])
    project = next((each for each in context.projects if each.id == turns[0].subject_id), None)
    if project is None:
        return Outcome(Say.NO_SUCH_PROJECT)
    # The part is the one that was asked for just before the answer.
    answers = (
        asked.asks
        for turn, asked in pairwise(turns)
        if turn.wording == Say.BRIEF_ANSWERED.name and asked.subject_id == project.id
    )
    part = "" if turns[0].wording == Say.PROJECT_STARTED.name else next(answers, "")
    brief, (new, old) = read_brief(engagement=project), talk.correction_in(context.message) or ("", "")
    said = brief.parts.get(part, "")
    text = changed_text(Rewording(guards.Target("that"), new, old), said) or (
        new if len(said.split()) <= SHORT_ANSWER else ""
    )
    if not said or not text or text == said:
        return Outcome(Say.HOW_TO_CORRECT, subject=project, buttons=[_brief_link(project)])
    amend_brief(engagement=project, actor=context.actor, parts={part: text}, version=brief.version)
    return Outcome(
        Say.BRIEF_CORRECTED, {"name": project.name, "part": PARTS[part].label, "text": text}, subject=project
    )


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
