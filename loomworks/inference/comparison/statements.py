"""What a statement by Claude must pass before anyone reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.contrib.auth.base_user import AbstractBaseUser

from loomworks.inference.comparison.claude import ask_claude
from loomworks.inference.comparison.clauses import Clause, clause, clauses_of
from loomworks.inference.comparison.judge import compare
from loomworks.inference.comparison.pairs import knows_figure, knows_name, setting_of
from loomworks.inference.comparison.particulars import DIFFERENCES, Particular
from loomworks.inference.comparison.quotations import find_quotation
from loomworks.inference.comparison.verdicts import Excerpt, Standard
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import content_terms, terms

SENTENCES_PER_NOTE = 3
# Words that open a sentence with a capital and name nobody.
_OPENERS = frozenset(
    terms("""according although anyone currently either even every everyone finally however instead neither never no
    nobody none not nothing once one only otherwise overall since someone still though unless until without yes""")
)


class Fault(StrEnum):
    """Why a statement was dropped, in words that follow "because"."""

    EMPTY = "it said nothing"
    UNCITED = "it cited no note"
    NOT_RETRIEVED = "it cited a note that was not retrieved"
    MISQUOTED = "its quotation is not in the notes it cited"
    BESIDE_THE_POINT = "its quotation is about something else"
    DATE = "it gave a date that is not in its notes"
    NUMBER = "it gave a number that is not in its notes"
    NAME = "it gave a name that is not in its notes"
    UNSUPPORTED = "its notes do not say it"
    UNCHECKED = "it could not be checked"


@dataclass(frozen=True)
class Cited:
    """A statement, its quotation and its notes. None stands for a note that it cited and was never shown."""

    text: str
    quotation: str
    notes: Sequence[Excerpt | None]


def check_statements(statements: Sequence[Cited], *, person: AbstractBaseUser | None = None) -> list[Fault | None]:
    """Each one's first fault, or None. With `person`, a second call to Claude judges what the local model cannot."""
    faults = [_check(each) for each in statements]
    unread = [at for at, fault in enumerate(faults) if fault == Fault.UNCHECKED]
    if person and unread:
        pairs = [
            (Excerpt(statements[at].text), _evidence(clause(statements[at].text), statements[at])) for at in unread
        ]
        for place, judged in ask_claude(pairs, person=person, purpose="check").items():
            faults[unread[place]] = None if judged.supports else Fault.UNSUPPORTED
    return faults


def check_particulars(*, text: str, evidence: str) -> Fault | None:
    """Only the dates, numbers and names: enough for a heading, which states nothing."""
    known = clause(evidence)
    return next(filter(None, (_stray_particular(each, known) for each in clauses_of(text))), None)


def _check(statement: Cited) -> Fault | None:
    notes = [note for note in statement.notes if note]
    if not terms(statement.text):
        return Fault.EMPTY
    if not statement.notes:
        return Fault.UNCITED
    if len(notes) < len(statement.notes):
        return Fault.NOT_RETRIEVED
    if not any(find_quotation(statement.quotation, note.text) for note in notes):
        return Fault.MISQUOTED
    if _quotes_something_else(statement, notes):
        return Fault.BESIDE_THE_POINT
    known = [*(clause(note.text) for note in notes), *map(setting_of, notes)]
    faults = []
    for sentence in clauses_of(statement.text):
        if fault := _stray_particular(sentence, *known, opening=False):
            return fault
        (found,) = compare(Excerpt(sentence.text), [_evidence(sentence, statement)], standard=Standard.CITED)
        if not found.supports:
            faults.append(Fault.UNCHECKED if found.obstacle else Fault.UNSUPPORTED)
    return Fault.UNSUPPORTED if Fault.UNSUPPORTED in faults else next(iter(faults), None)


def _quotes_something_else(statement: Cited, notes: Sequence[Excerpt]) -> bool:
    """The quotation is shown as its proof. One in another language shares no word with the notes either."""
    said = set(content_terms(statement.text))
    quoted = (
        note.text[start:end]
        for note in notes
        if (span := find_quotation(statement.quotation, note.text))
        for start, end in sentence_spans(note.text)
        if start < span[1] and span[0] < end
    )
    return said.isdisjoint(terms(" ".join(quoted))) and any(said.intersection(terms(note.text)) for note in notes)


def _evidence(sentence: Clause, statement: Cited) -> Excerpt:
    """From each note, the few sentences nearest to this one. They are whole, so a "not" cannot be quoted away."""
    notes = [note for note in statement.notes if note]
    chosen = []
    for note in notes:
        every = clauses_of(note.text)
        nearest = sorted(every, key=lambda each: -len(each.terms & sentence.terms))[:SENTENCES_PER_NOTE]
        chosen += [each.text for each in every if each in nearest]
    around = [each for note in notes for each in (note.said_on, *note.heading) if each]
    return Excerpt("\n\n".join(chosen), tuple(dict.fromkeys(around)))


def _stray_particular(sentence: Clause, *known: Clause, opening: bool = True) -> Fault | None:
    """Without `opening`, a lone first word is left for the comparison, which sees what stands in its place."""
    for figure in sentence.figures:
        if not knows_figure(figure, *known):
            return {"number": Fault.NUMBER, "date": Fault.DATE}.get(DIFFERENCES[figure.kind], Fault.NAME)

    def is_name(name: Particular) -> bool:
        return bool(name.start) or " " in name.written or (opening and not name.value <= _OPENERS)

    return Fault.NAME if any(is_name(name) and not knows_name(name, *known) for name in sentence.names) else None
