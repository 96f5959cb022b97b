"""A pasted text, checked against the saved notes."""

from django.urls import reverse

from companion.context import Context
from companion.outcomes import Button, Outcome, bulleted, excerpt, note_source
from companion.wording import Say
from rooms.memory.checks.actions import check_text
from rooms.memory.checks.reports import CheckedSentence


def check_pasted_text(context: Context, text: str) -> Outcome:
    if not text:
        page = Button(label="Check a text", url=reverse("checks:check", args=[context.here.id]))
        return Outcome(Say.NOTHING_TO_CHECK, buttons=[page])
    report = check_text(engagement=context.here, actor=context.actor, text=text)
    if report.id:
        page = Button(label="See the check", url=reverse("checks:detail", args=[context.here.id, report.id]))
        return Outcome(Say.CHECK_WAITS if report.state == "waiting" else Say.CHECK_CARRIES_ON, buttons=[page])
    cited = {ground.version.assertion_id: ground.version for each in report.sentences for ground in each.sources}
    return Outcome(
        Say.TEXT_CHECKED,
        {"summary": report.summary, "lines": bulleted(map(_line, report.sentences))},
        sources=[note_source(version, personal=context.here.is_personal) for version in cited.values()],
    )


def _line(sentence: CheckedSentence) -> str:
    grounds = [
        f"#{each.version.display_number} {'says' if each.stands else 'said'} “{excerpt(each.quotation)}”"
        for each in sentence.sources[:1]
    ]
    warnings = [each.detail for each in sentence.warnings]
    return " ".join([f"{sentence.label}: “{excerpt(sentence.text)}”", *grounds, *warnings])
