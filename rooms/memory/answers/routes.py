"""From a question to the way of answering that suits it."""

from collections.abc import Callable
from dataclasses import replace

from rooms.memory.answers.facts import find_fact
from rooms.memory.answers.findings import Finding
from rooms.memory.answers.foreign import find_in_any_language, multilingual_model
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.lists import find_in_period, find_in_register
from rooms.memory.answers.questions import Form, read_question
from rooms.memory.answers.status import find_status, find_timeline
from rooms.memory.answers.translation import in_english
from rooms.memory.answers.waiting import turn_at_the_models
from rooms.memory.readings.selectors import unread
from rooms.memory.search.models import IndexState

FINDERS: dict[Form, Callable[[Inquiry], Finding]] = {
    Form.FACT: find_fact,
    Form.TOPIC: find_fact,
    Form.WHEN: find_fact,
    Form.STATUS: find_status,
    Form.TIMELINE: find_timeline,
    Form.REGISTER: find_in_register,
    Form.PERIOD: find_in_period,
}
NOT_DATED = "Some notes are still being read for their days, decisions and actions."


def find(inquiry: Inquiry) -> Finding:
    finding = _in_english(inquiry) if inquiry.question.english else _in_another_language(inquiry)
    needs_readings = inquiry.question.form not in (Form.FACT, Form.TOPIC) or inquiry.question.days
    if needs_readings and unread(inquiry.engagement):
        finding.settled = False
        if finding.parts:
            finding.remarks.append(NOT_DATED)
        finding.unread = finding.unread or ("" if finding.parts else NOT_DATED)
    return finding


def _in_english(inquiry: Inquiry) -> Finding:
    question = inquiry.question
    with turn_at_the_models():
        finding = FINDERS[question.form](inquiry)
        # "What risks does smoking bring?" reads like a request for a register, and may be answered by one note.
        if not finding.parts and question.form in (Form.REGISTER, Form.PERIOD, Form.TIMELINE) and question.subject:
            finding = find_fact(inquiry.asking(question.as_fact))
    if finding.parts or not IndexState.objects.filter(engagement=inquiry.engagement, has_other_languages=True).exists():
        return finding
    embedder = multilingual_model(inquiry.engagement)
    with turn_at_the_models():
        other = find_in_any_language(inquiry, embedder)
    if other.parts:
        return other
    evidence = [*finding.evidence, *other.evidence]
    return replace(
        finding, nearby=finding.nearby or other.nearby, unread=finding.unread or other.unread, evidence=evidence
    )


def _in_another_language(inquiry: Inquiry) -> Finding:
    embedder = multilingual_model(inquiry.engagement)
    with turn_at_the_models():
        english = in_english(inquiry.question.text, embedder) if embedder else None
        if english:
            question = read_question(english, today=inquiry.question.today)
            if (finding := FINDERS[question.form](inquiry.asking(question))).parts:
                return finding
        return find_in_any_language(inquiry, embedder)
