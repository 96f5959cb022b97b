"""The types of document that every project starts with."""

from collections.abc import Callable
from dataclasses import dataclass

from rooms.shaping.composing import (
    agenda,
    decision_log,
    declared,
    faq,
    handbook,
    one_pager,
    requirements,
    status_report,
    timeline,
)
from rooms.shaping.composing.parts import Material, Section

Compose = Callable[[Material], list[Section]]
AGENDA, HANDBOOK, STATUS_REPORT, TIMELINE = "agenda", "handbook", "status_report", "timeline"


@dataclass(frozen=True)
class BuiltIn:
    name: str
    reader: str
    description: str
    compose: Compose
    outside_reader: bool = False


BUILT_IN = {
    HANDBOOK: BuiltIn(
        "Handbook", "A member of the team", "Every saved note, arranged under headings.", handbook.compose
    ),
    "one_pager": BuiltIn(
        "One-pager",
        "Someone outside the team, with two minutes",
        "Where something stands, what was decided, what is open, and how it got here.",
        one_pager.compose,
        outside_reader=True,
    ),
    STATUS_REPORT: BuiltIn(
        "Status report",
        "A client or sponsor",
        "What happened since the last report, or in a period.",
        status_report.compose,
        outside_reader=True,
    ),
    "decision_log": BuiltIn(
        "Decision log",
        "A member of the team",
        "What was decided, when and why, and what is still open.",
        decision_log.compose,
    ),
    "faq": BuiltIn(
        "FAQ", "Someone new, from outside the team", "Questions with short answers.", faq.compose, outside_reader=True
    ),
    "requirements": BuiltIn(
        "Requirements specification",
        "A supplier or builder",
        "Numbered statements: required, recommended and optional.",
        requirements.compose,
        outside_reader=True,
    ),
    AGENDA: BuiltIn(
        "Agenda",
        "Those who will be at the next meeting",
        "Open and overdue actions by owner, open questions, and what was deferred last time.",
        agenda.compose,
    ),
    TIMELINE: BuiltIn(
        "Timeline", "A member of the team", "What happened, in order, with the decisions marked.", timeline.compose
    ),
}


def composer_for(key: str) -> Compose:
    return BUILT_IN[key].compose if key in BUILT_IN else declared.compose
