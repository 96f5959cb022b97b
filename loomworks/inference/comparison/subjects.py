"""Whether two sentences are about one thing. The model calls unrelated sentences contradictory, so this comes first."""

import re
from dataclasses import replace

from loomworks.inference.comparison.clauses import Clause
from loomworks.inference.comparison.pairs import Pair, knows_figure, setting_of
from loomworks.inference.comparison.particulars import Particular
from loomworks.inference.comparison.verdicts import Excerpt
from loomworks.language.words import stop_terms, terms

FEW_WORDS = 2  # Sentences that each have no more words of their own than this are told apart by their shape.

_COPULA = r"(?:is|are|was|were|be|been)"
_VERB = re.compile(r"\b(?:is|are|was|were|will|has|have|had|must|should|can|cannot|may|does|did)(?:n['’]t)?\b")
_STATES_A_VALUE = re.compile(rf"(?:\b{_COPULA}(?: now)?(?: (?:in|at|on))?|:) (?:the )?\Z")
_DEFINITE = re.compile(rf"(?:The|Our) .{{1,80}}?\b{_COPULA}\b")
# A part that only one can have at a time.
_SOLE_ROLE = re.compile(
    rf"\b(?:{_COPULA}|as)(?: now)? (?:the|our)\b"
    r"|\b(?:leads?|led|own(?:s|ed)|chair(?:s|ed)|manage[sd]|head(?:s|ed)|maintain(?:s|ed)|in charge|responsible)\b"
)
_FIELD = re.compile(r"[^:.]{1,40}: |\d")
_PRONOUN = re.compile(r"(?:It|They|This|That|He|She) ")
# What is so on one day, or of one of several, may be so again.
_ONE_OF_MANY = re.compile(r"^There (?:is|will be) an? |\b(?:closed|away|off|absent|available) on \Z")


def could_be_related(pair: Pair) -> bool:
    """It is not so where ours names a thing by its number, and the evidence never does."""
    named = [each for each in pair.ours.figures if each.kind == "identifier" and identifies(each, pair.ours)]
    codes = [
        each for each in named if each.value.kind in ("code", "number") or any(map(each.rivals, pair.theirs.figures))
    ]
    return not codes or any(knows_figure(each, pair.passage, pair.setting) for each in codes)


def identifies(figure: Particular, sentence: Clause) -> bool:
    """Whether it says which thing is meant ("Phase 2 ends…", "accepted PEP 675"), and not something about it."""
    before, after = sentence.text[: figure.start], sentence.text[figure.end :]
    if _ONE_OF_MANY.search(before):
        return True
    if figure.kind == "address":  # Most links are only where to read more.
        return not before.endswith((" is ", " is now "))
    if figure.kind == "identifier":
        if figure.value.series in ("Q", "H"):  # A part of the year.
            return bool(_topic(after))
        if figure.value.kind in ("version", "label"):
            return bool(_topic(after)) or before.endswith(("for ", "of "))
        return not _STATES_A_VALUE.search(before)
    is_bare = figure.kind == "amount" and figure.value.dimension == "count"
    if is_bare and len(_topic(before)) == 1 and _topic(after) and len(terms(before)) == 1:
        return True
    in_the_subject = bool(_VERB.search(after)) and not _VERB.search(before)
    return (figure.kind != "amount" and (in_the_subject or (not _topic(before) and bool(_topic(after))))) or (
        is_bare and bool(_VERB.match(after.lstrip())) and in_the_subject and bool(_topic(before))
    )


def are_parallel(pair: Pair) -> bool:
    return bool(pair.shared) and max(len(pair.only_ours), len(pair.only_theirs)) <= FEW_WORDS


def differ_in_subject(pair: Pair) -> bool:
    """As "the travel budget" does from "the budget", or "Hall A" from "Hall B"."""
    sides = ((pair.ours, pair.only_ours), (pair.theirs, pair.only_theirs))
    return any(set(own).intersection(_subject(sentence)) for sentence, own in sides)


def has_one_value(pair: Pair) -> bool:
    """Whether a second name or word would displace the first. "Ana leads design" has one; "Ana speaks French" not."""
    return all(_DEFINITE.match(each.text) for each in (pair.ours, pair.theirs)) and not differ_in_subject(pair)


def has_one_holder(pair: Pair) -> bool:
    roles = [bool(_SOLE_ROLE.search(each.text)) for each in (pair.ours, pair.theirs)]
    turned = any(roles) and are_parallel(pair) and any(_DEFINITE.match(each.text) for each in (pair.ours, pair.theirs))
    return (all(roles) or turned) and "also" not in pair.ours.terms


def narrows_the_day(pair: Pair) -> bool:
    """As "opens at 10:00 on Saturdays" does beside "opens at 9:00"."""
    ours, theirs = ({each.kind for each in side.figures} for side in (pair.ours, pair.theirs))
    return "weekday" in ours ^ theirs and "date" not in ours | theirs


def adds_a_condition(pair: Pair, figure: Particular) -> bool:
    """As "for students" does, in "Tickets cost $15 for students"."""
    return bool(set(pair.only_ours).intersection(terms(pair.ours.text[figure.end :].partition(" because ")[0])))


def belong_apart(pair: Pair) -> bool:
    """Whether where and when two notes stand shows them to be about different things, or different days."""
    ours, theirs = pair.statement, pair.evidence
    if not (ours.source and theirs.source):
        return False
    sentences, same_day = (pair.ours, pair.theirs), _on_one_day(ours, theirs)
    one_file = ours.source == theirs.source
    # One meeting has many motions that "were carried", and a later one reports how things have gone since.
    if (one_file or not same_day) and any(each.is_report for each in sentences):
        return True
    if any(_PRONOUN.match(each.text) for each in sentences) or (one_file and _share_a_lead_in(pair)):
        return True
    if one_file and same_day and ours.heading == theirs.heading:
        return False
    # "Date: 3 March" and "4 members present" are about whatever they stand under.
    if any(_FIELD.match(each.text) or (len(each.topic) < 2 and not _DEFINITE.match(each.text)) for each in sentences):
        return True
    if not (one_file and same_day):
        return False
    # Sections of one file each have their own "cleaning fee", unless the sentence says whose it is.
    return pair.shared.isdisjoint(setting_of(ours).terms ^ setting_of(theirs).terms)


def _share_a_lead_in(pair: Pair) -> bool:
    """Items of one list add to each other."""
    lead_in, colon, _ = pair.ours.text.partition(": ")
    return bool(colon) and len(lead_in.split()) > FEW_WORDS and pair.theirs.text.startswith(lead_in + colon)


def _on_one_day(ours: Excerpt, theirs: Excerpt) -> bool:
    """Until both days are known, the dates in their files' names and their headings stand in."""
    if (ours.said_on and theirs.said_on) or (ours.source != theirs.source and (ours.said_on or theirs.said_on)):
        return ours.said_on == theirs.said_on
    settings = (setting_of(replace(each, said_on="")) for each in (ours, theirs))
    one, other = ({figure.written for figure in each.figures if figure.kind == "date"} for each in settings)
    return one == other


def _subject(sentence: Clause) -> list[str]:
    if verb := _VERB.search(sentence.text):
        return _topic(sentence.text[: verb.start()])
    if ": " in sentence.text:  # Everything before the last value of a row or a form says whose it is.
        return _topic(sentence.text.rpartition(": ")[0])
    return [] if sentence.frame[0] in ("we", "i") else list(sentence.topic[:1])


def _topic(text: str) -> list[str]:
    return [term for term in terms(text) if term not in stop_terms()]
