"""What a question asks for. Its frame is read in English; `translation` finds the frame of any other."""

import re
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from loomworks.language.detection import is_in_another_language
from loomworks.language.identifiers import find_identifiers
from loomworks.language.periods import Days, days_asked_about, find_periods
from loomworks.language.words import FUNCTION_WORDS, WORD, content_terms, stem, terms
from rooms.memory.answers.outcomes import outcome_asked, without_outcomes


class Form(StrEnum):
    FACT = "fact"  # Some words of a note are the answer.
    TOPIC = "topic"  # A whole sentence is: "what do we know about the hall?", "is there parking?"
    WHEN = "when"  # The day of a note is.
    STATUS = "status"
    TIMELINE = "timeline"
    REGISTER = "register"
    PERIOD = "period"


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)".replace(" ", r"\s+"), re.I)


_POLITE = re.compile(
    r"^\W*(?:(?:please|hey|hi|ok|okay|so|sorry|quick question)\b\W*)*(?:(?:can|could|would) you (?:please )?)?"
    r"(?:(?:(?:tell|remind) me|do (?:you|we) (?:know|remember)|i (?:wonder|forget|want to know))[,:]? "
    r"(?=wh|how|if ))?",
    re.I,
)
_TOPIC = _any(
    "what (?:do|did|does|have|has) (?:i|we|you|(?:the|my|our) (?:record|notes|minutes)) "
    "(?:know|say|said|have|tell you|told you|note|noted|save|saved|write|record|recorded) (?:about|on|regarding)"
    "|what (?:was|has been) (?:said|discussed) (?:about|on|regarding)"
    "|^(?:tell|remind) me(?: about| of)?|^do (?:you|we) (?:know|remember)(?: about)?"
    "|^(?:(?:is there|do we have) )?anything (?:about|on)"
)
_YES_OR_NO = _any("^(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|must|may|am)(?:n['’]t)?")
_ASKING = _any("who|whom|whose|what|whats|which|when|where|why|how")
_STATUS = _any(
    "(?:status|outcome|fate|verdict|latest|update|news|state of play) (?:of|on|with|about)|status$"
    "|(?:latest|current) (?:plan|position|thinking|decision|state) (?:of|on|for|about)"
    "|(?:end|ended|wind|wound) up(?! [a-z]+ing)|where (?:did|have) we (?:land|get to|got to|leave)"
    "|what (?:became|came|has become) of|what(?:['’]s| is| has)? (?:happened|happening|going on) (?:to|with)"
    "|where (?:are we|do we stand|is it at)|where (?:does|do) .{1,80} stand"
    "|what (?:did|have|has) .{1,40} (?:decided?|agreed?|concluded?|resolved?) (?:about|on|regarding|for|over)"
    "|what(?:['’]s| was| is| has been) (?:decided|agreed|(?:the|our) (?:final )?decision) (?:about|on|regarding|for)"
)
_LATEST = _any(
    "now|nowadays|currently|current|these days|latest|still|yet|any ?more|in the end|at the moment|finally"
    "|^(?:is|are|has|have) .{1,80} (?:finished|done|completed?|over|ready|live|fixed|settled)$"
)
_AS_OF_NOW = re.compile(r" (?:now|nowadays|currently|these days|in the end|at the moment)\b", re.I)
_WHEN = _any(
    "^(?:when|(?:at |in |on )?(?:which|what) (?:meeting|date|day|month|year)) (?:did|was|were|had|have)|^since when"
)
_TIMELINE = _any(
    "(?:timeline|chronology|story) (?:of|for|on|behind)|^(?:(?:what|show|give)\\b.{0,16})?history (?:of|on)"
    "|walk me through|how did .{1,80} (?:evolve|unfold|develop over time)|how did we get to|over time$"
)
_PERIOD = _any(
    "miss|missed|catch (?:me |us )?up|fill me in|up to (?:speed|date)|recap|summar(?:y|ise|ize)|highlights|update me"
    "|what(?:['’]s| has| all)? (?:happened|went on|changed|new|came up)|what (?:was|got) (?:discussed|covered|said)"
    "|what did .{1,30} (?:discuss|talk about|cover|do|get done|work on)"
)
_LAST_MEETING = _any("(?:last|latest|previous|most recent) (?:[a-z]+ )?(?:meeting|call|session|minutes)|last time")
# "The waiting list" and "the flower show" are things, and ask for no list.
_MANY = _any("all|every|everything|how many|any|anything|enumerate|(?:^|(?:you|please|just|and) )(?:list|show)|list of")
_PLURAL = re.compile(
    r"^(?:which|what)(?: are| were)?(?: the| our)? (?:(?!does\b)[\w-]+ ){0,2}?"
    r"(?!(?:\w+(?:ss|us)|does)\b)\w{2,}[^\Wia]s\b",
    re.I,
)
# A plural alone does not say that the answer is spread over several notes. These do.
_ENUMERATES = _any(
    "^(?:please )?(?:list|enumerate)|^(?:give|show) me (?:all|every\\w*|a list)|^what (?:are|were) all|^(?:all|every)"
    "|^(?:what|which) (?:(?!of )[\\w-]+ ){0,4}?\\w+[^\\Wsui]s (?:.{1,40} )?"
    "(?:have (?:we|been|come)|has been|did we|were (?:raised|proposed"
    "|suggested|mentioned|discussed|considered|reported)|came up)|^what have we"
)
_KINDS = {
    "action": _any(
        "actions|action (?:items?|points?)|tasks|to-?dos?|follow-?ups|overdue|assignments"
        "|^what .{0,40}(?:(?:take|taken|took) on|pick(?:ed)? up|(?:have|has|need|needs|got|supposed|meant) to do"
        "|(?:promised?|volunteer(?:ed)?|agreed?) to do|assigned|outstanding|on .{1,30} plate)"
    ),
    "risk": _any("risks"),
    "question": _any("(?:open|unanswered|unresolved|outstanding) questions|questions (?:are|remain)"),
    "decision": _any("decisions|resolutions"),
}
# These ask for the open actions without naming them.
_OWED = _any(
    "^(?:what(?:['’]s| is| remains)|(?:is there|is|do we have) anything|anything) (?:still )?"
    "(?:open|outstanding|pending|unfinished|left(?: to do)?|to do|to be done)$|^who (?:still )?(?:owes|is doing) what$"
)
_DECIDING = _any("decided?|decision|agreed?|resolved?|chosen?|choose|pick|picked|settled? on")
_STATES = {
    "overdue": _any("overdue|late|past due"),
    "open": _any("open|outstanding|pending|unfinished|remaining|left|still|not (?:yet )?done"),
    "done": _any(
        "(?:are|were|been|got|is) (?:done|closed|completed|finished)|(?:done|closed|completed) (?:actions|tasks)"
    ),
}
_BEFORE_A_PERIOD = re.compile(r" (?:in|on|during|for|at) $")
_WHY = _any("^(?:why|how come)|(?:reasons?|rationale) (?:for|behind|that|why)")
_WHICH_MEETINGS = _any("^(?:which|what|how many) (?:\\w+ )?(?:meetings|calls|sessions)")
_ALL_OF = re.compile(r"^(?:what (?:are|were)|list|enumerate|(?:give|show) me) (?:all )?(?:of )?(?:the )?", re.I)
_ACRONYMS = re.compile(r"^([A-Z]{2,})s$")
_MINE = _any("my|mine|do i|did i|have i|am i|(?:to|for) me")
# Words of the frames above, which say nothing of the subject.
_FRAME = frozenset(
    map(
        stem,
        """status outcome fate verdict latest update news end land stand position become happen go decide
        decision agree conclude resolve resolution final current currently now nowadays day moment yet miss
        catch fill bring speed date recap summary summarise summarize highlight change new come discuss
        cover say talk meeting call session minutes last previous recent time away holiday leave week month
        list show give tell everything thing item point action task todo to-do follow-up assign assignment
        take pick promise volunteer suppose mean need get open outstanding pending overdue late remain
        unfinished complete close finish risk question unanswered unresolved timeline chronology history
        story walk evolve unfold make far total whats what's please raise record plate enumerate""".split(),  # noqa: SIM905
    )
)


@dataclass(frozen=True)
class Question:
    """`text` is what the models read, and `subject` is what is left of it without its frame and its days."""

    text: str
    subject: str
    today: date
    form: Form = Form.FACT
    english: bool = True
    days: Days | None = None
    last_meeting: bool = False
    latest: bool = False
    many: bool = False
    enumerates: bool = False
    mine: bool = False
    deciding: bool = False
    why: bool = False
    outcome: str = ""
    kind: str = ""
    state: str = ""

    @property
    def asks_history(self) -> bool:
        """Then any dated note that is on the subject is part of the answer."""
        return self.latest or self.enumerates or self.form in (Form.WHEN, Form.STATUS, Form.REGISTER)

    @property
    def asks_for_a_decision(self) -> bool:
        is_our_act = self.form == Form.WHEN and " we " in self.text
        is_our_way = self.is_yes_or_no and " we " in self.text
        return not self.why and (self.deciding or self.latest or is_our_act or is_our_way or self.form == Form.STATUS)

    @property
    def is_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.match(self.text))

    @property
    def timeless(self) -> str:
        """Without "these days" and the like, which choose among notes and are in none."""
        return _AS_OF_NOW.sub("", self.text)

    @property
    def as_fact(self) -> "Question":
        return replace(self, form=Form.FACT)


def read_question(asked: str, *, today: date) -> Question:
    text = " ".join(asked.split())
    if is_in_another_language(text):
        return Question(text, text, today, english=False)
    text = _POLITE.sub("", text) if content_terms(_POLITE.sub("", text)) else text
    bare, outcome = text.rstrip("?.! "), outcome_asked(text)
    if _OWED.match(bare):
        return Question(text, "", today, Form.REGISTER, many=True, kind="action", state="open")
    question = Question(
        text=text,
        subject=subject_of(text, today=today),
        today=today,
        days=days_asked_about(text, today=today),
        last_meeting=bool(_LAST_MEETING.search(bare)),
        latest=bool(_LATEST.search(bare)) and not _WHY.search(bare),
        why=bool(_WHY.search(bare)),
        many=bool(_MANY.search(bare) or _PLURAL.match(bare)),
        enumerates=bool(_ENUMERATES.search(bare) or _WHICH_MEETINGS.match(bare)),
        mine=bool(_MINE.search(bare)),
        deciding=bool(outcome or _DECIDING.search(bare)),
        outcome=outcome,
        kind=next((kind for kind, words in _KINDS.items() if words.search(bare)), ""),
        state=next((state for state, words in _STATES.items() if words.search(bare)), ""),
    )
    form = _form(question, bare)
    if form == Form.TOPIC and (frame := _TOPIC.search(text)) and content_terms(text[frame.end() :]):
        question = replace(question, text=text[frame.end() :].strip())
    return replace(question, form=form, kind=question.kind or ("decision" if form == Form.REGISTER else ""))


def without_periods(text: str, *, today: date) -> str:
    for period in reversed(find_periods(text, today=today)):
        text = f"{_BEFORE_A_PERIOD.sub('', text[: period.start])} {text[period.end :]}"
    return " ".join(text.split()).replace(" ?", "?")


def things_listed(text: str, *, today: date) -> str:
    """To the models, "all" means nothing, and a year makes any note of that year a match."""
    return _ALL_OF.sub("", without_periods(text, today=today)) or text


def subject_of(text: str, *, today: date) -> str:
    text = without_periods(text, today=today)
    words = (match[0] for match in WORD.finditer(_LAST_MEETING.sub(" ", without_outcomes(text))))
    return " ".join(_ACRONYMS.sub(r"\1", word) for word in words if _tells(word))


def _tells(word: str) -> bool:
    if word.isupper() and len(word) > 1:
        return True
    return (
        word.lower() not in FUNCTION_WORDS and not _FRAME.intersection(terms(word)[-1:]) and bool(content_terms(word))
    )


def _form(question: Question, bare: str) -> Form:
    dated = question.days is not None or question.last_meeting
    one_thing = any(each.kind != "label" for each in find_identifiers(bare))
    if _TIMELINE.search(bare) and question.subject:
        return Form.TIMELINE
    if _WHEN.match(bare):
        return Form.WHEN
    if re.match(r"(?i)why|how (?!many)|when|who(?! has)", bare) or _WHICH_MEETINGS.match(bare):
        return Form.FACT
    if dated and question.kind == "decision" and _PERIOD.search(bare):
        return Form.PERIOD
    if question.kind:
        return Form.REGISTER
    if _STATUS.search(bare) and question.subject and not _MANY.search(bare):
        return Form.STATUS
    open_ended = bare.lower().startswith("what") and not question.subject
    if question.deciding and (open_ended or (question.many and not one_thing)):
        return Form.REGISTER
    if dated and _PERIOD.search(bare):
        return Form.PERIOD
    if _YES_OR_NO.match(bare) and not _TOPIC.search(bare):
        return Form.STATUS if question.subject and (question.deciding or question.latest) else Form.TOPIC
    return Form.TOPIC if _TOPIC.search(bare) or not _ASKING.search(bare) else Form.FACT
