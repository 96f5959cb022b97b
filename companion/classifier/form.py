"""A message's form overrules a guess that it cannot bear out: a question is no fact, and a favour is no note."""

import re
from functools import cache

from companion.classifier.lexicon import ACTS, GRAMMAR, OWN_THINGS
from companion.classifier.local import LONGEST_READ, examples
from companion.intents import OUT_OF_REACH, THRESHOLD, Intent
from companion.language import questions
from companion.language.talk import pleasantry_for
from loomworks.language.detection import reads_as_english
from loomworks.language.identifiers import find_identifiers
from loomworks.language.words import plain_words, without_ending

ASK = Intent.ASK_ABOUT_PAST_INPUT
NOTES = {Intent.ADD_KNOWLEDGE, Intent.REMEMBER_ABOUT_ME}
# These read out Loomworks' own state, which is no answer to a question about the roof.
READ_OUTS = {
    Intent.ASK_ABOUT_PROGRESS,
    Intent.EXPLAIN_ANSWER,
    Intent.NAVIGATE,
    Intent.ORIENT,
    Intent.REQUEST_DOWNLOAD,
    Intent.REVIEW_PROJECT_DRAFT,
    Intent.SHOW_HELD,
    Intent.SHOW_MANIFESTATION,
    Intent.SHOW_SHAPES,
}
# These search, or lead to a search when they have nothing to say.
SEARCHES = {ASK, Intent.FIND_FILES, Intent.RECALL_PERSONAL, Intent.GENERAL_CONVERSATION, OUT_OF_REACH}
# Above this, a word that the examples lack is more likely a turn of phrase than a subject.
BEYOND_DOUBT = 0.9
LIKELY = 0.5
NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w")


def label_by_form(message: str, label: str, confidence: float, *, local: bool, after_answer: bool) -> str | None:
    """The label that takes the place of a classifier's, if one does. Claude's stands whenever it is sure."""
    sure, opening = confidence >= THRESHOLD, message[:LONGEST_READ]
    if sure and not local:
        return None
    if questions.wants_facts(message) and not pleasantry_for(message):
        if not reads_as_english(opening) or (after_answer and _goes_on(opening, label)):
            return ASK
        if not sure:
            return _in_doubt(opening, label, confidence)
        if _is_misread(message, label, confidence):
            return ASK
    return OUT_OF_REACH if sure and label in NOTES and questions.is_for_the_listener(message) else None


def _in_doubt(message: str, label: str, confidence: float) -> str | None:
    """Musing and asking a favour get the buttons, unless the record turns out to answer them."""
    if label == Intent.GENERAL_CONVERSATION and questions.speculates(message):
        return None
    if label not in {*SEARCHES, *NOTES, *READ_OUTS} and questions.asks_for_an_act(message):
        return None
    is_about_loomworks = label in READ_OUTS and confidence > LIKELY and _stems(message) <= _vocabulary(label)
    return label if is_about_loomworks else ASK


def _goes_on(message: str, label: str) -> bool:
    return questions.is_follow_up(message) and not (label in READ_OUTS and OWN_THINGS.search(message))


def _is_misread(message: str, label: str, confidence: float) -> bool:
    if label in SEARCHES:
        return False
    if label in NOTES:
        # "List prices include VAT" and "And no dogs" are facts; "What matters is speed" opens like a question.
        return bool(questions.QUESTION_MARK.search(message)) and not questions.is_labelled(message)
    if label in READ_OUTS:
        return _has_another_subject(message[:LONGEST_READ], label, confidence)
    is_plain_question = questions.opens_as_question(message) and not questions.asks_for_an_act(message)
    return is_plain_question or (questions.is_look_up(message) and _has_another_subject(message, label, confidence))


def _has_another_subject(message: str, label: str, confidence: float) -> bool:
    if OWN_THINGS.search(message):
        return False
    if find_identifiers(message) or NAME.search(message):
        return True
    return confidence < BEYOND_DOUBT and not _stems(message) <= _vocabulary(label)


@cache
def _vocabulary(label: str) -> frozenset[str]:
    return _stems(" ".join([GRAMMAR, *ACTS.values(), *(text for each, text in examples() if each == label)]))


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(without_ending, plain_words(text.casefold())))
