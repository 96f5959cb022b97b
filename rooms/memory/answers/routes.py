"""From a question to the way of answering that suits it."""

from collections.abc import Callable
from dataclasses import replace

from loomworks.language.words import content_terms, terms
from rooms.memory.answers.duties import as_their_actions
from rooms.memory.answers.facts import find_fact
from rooms.memory.answers.findings import Finding
from rooms.memory.answers.foreign import find_in_any_language, multilingual_model
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.lists import find_in_period, find_in_register
from rooms.memory.answers.outcomes import WITHDRAWN
from rooms.memory.answers.questions import Form, Question, read_question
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
        if not finding.parts:
            return replace(finding, lead="", total=None, unread=finding.unread or NOT_DATED, settled=False)
        finding.settled = False
        finding.remarks.append(NOT_DATED)
    return finding


def _in_english(inquiry: Inquiry) -> Finding:
    question = inquiry.question
    with turn_at_the_models():
        finding = FINDERS[question.form](inquiry)
        if (theirs := as_their_actions(question)) and not _says_it_in_those_words(finding, question):
            listed = find_in_register(inquiry.asking(theirs))
            finding = listed if listed.parts or (listed.total == 0 and not finding.parts) else finding
        # "What risks does smoking bring?" reads like a request for a register, and may be answered by one note.
        is_a_list = question.form in (Form.REGISTER, Form.PERIOD, Form.TIMELINE)
        may_be_elsewhere = question.subject or question.outcome == WITHDRAWN  # No register has that outcome.
        if not finding.parts and finding.total is None and is_a_list and may_be_elsewhere:
            finding = find_fact(inquiry.asking(question.as_fact))
    if finding.parts or finding.total == 0:
        return finding
    if not IndexState.objects.filter(engagement=inquiry.engagement, has_other_languages=True).exists():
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


def _says_it_in_those_words(finding: Finding, question: Question) -> bool:
    """ "Jay owes the club £20" comes before Jay's actions."""
    return bool(finding.parts) and set(content_terms(question.subject)) <= set(terms(finding.parts[0]["quotation"]))


def _in_another_language(inquiry: Inquiry) -> Finding:
    embedder = multilingual_model(inquiry.engagement)
    with turn_at_the_models():
        english = in_english(inquiry.question.text, embedder) if embedder else None
        if english:
            question = read_question(english, today=inquiry.question.today)
            if (finding := FINDERS[question.form](inquiry.asking(question))).parts:
                return finding
        return find_in_any_language(inquiry, embedder)
