"""The English wording by which a statement is recognised as a decision, a plan, a risk and so on."""

import re

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import ENGLISH_MONTH, named_dates
from loomworks.language.negation import is_denied
from loomworks.language.units import COUNT


def _any(words: str) -> re.Pattern[str]:
    """Space beside a bar is only layout."""
    return re.compile(r"\b(?:" + re.sub(r"\s*\|\s*", "|", words.strip()) + r")\b", re.I)


DECISION = _any(
    r"""decided | agreed (?:to|on|that) | chose | opted | settled on | voted (?:to|for|against) | resolved to |
    approved | rejected | signed off | ruled out | went with | (?:has|have) chosen |
    (?:was|were|has been|have been) (?:selected|chosen|adopted|agreed) |
    (?:we|they|team|board|committee) (?:selected|picked|adopted|will use|will go with) |
    (?:made|took) the decision | decision(?=:) | decision (?:is|was) to"""
)
DECISION_HEADING = _any(r"decisions | decision log | amendments? | resolutions? | rulings?")
STEP = _any(
    r"""started(?! off) | launched | opened | joined | quit | resigned | stepped down | signed | hired |
    bought | purchased | applied | enrolled | moved to | switched | cancell?ed | booked | founded | adopted | took up |
    set up | teamed up | invested | got accepted | accepted (?:a|an|the) | (?:is|are) (?:starting|opening|launching)"""
)
PROGRESS = _any(
    r"""finished | completed | shipped | released | delivered | launched | opened | started(?! off) | won | reached |
    achieved | passed | fixed | built | created | published | signed | hired | secured | joined | finali[sz]ed |
    designed | hosted | organi[sz]ed | got accepted | went live | migrated | installed | added | adopted | clarified |
    (?:is|are) (?:done|complete|finished|live|on track)"""
)
RISK = _any(
    r"""at risk | (?<!taking )risks?(?=:|\sis|\sthat|\sof) | blocked | blockers? | delay(?:ed|s)? | overdue |
    behind schedule | over budget | slipped | a setback | problems? | outage | failing | (?<!have )failed | trouble |
    shortage | lost (?:his|her|their|our|the|a) | (?<!his )(?<!her )(?<!own )(?<!their )struggl\w+ | injured | injury |
    (?:worried|concerned|stressed) about | running (?:late|out) |
    (?<!by )(?<!despite )fac(?:es|ing|ed) (?:\w+ )?(?:challenges|difficult\w+|obstacles)"""
)
PLAN = _any(
    rf"""plans? (?:to|on) | planning | intends? to | (?:is|are) going to | aims? to | upcoming | tomorrow |
    next (?:steps?|week|month|quarter|sprint|year) | scheduled (?:for|to) | (?:is|are) due | due (?:on|by) |
    deadline is | to-?do | action(?=:) | (?:is|are) (?:preparing|working on) |
    will \w+ .{{0,60}}(?:by|on|in) (?:\d+|{ENGLISH_MONTH}|\w+day)"""
)
OPEN_QUESTION = _any(
    r"""undecided | not (?:(?:yet|been) )*(?:decided|agreed|approved|chosen) |
    (?:yet|still|needs?) to (?:be )?decided? | to be (?:decided|confirmed|agreed) | tbd | tbc | open question |
    (?:is|are) (?:considering|thinking (?:about|of)) | (?:unsure|not sure) (?:whether|if)"""
)
AUTHORITY = _any(r"majority | authority to | quorum | veto(?:ed)? | final say | approves | signs? off | two.thirds")
# A problem that is told together with its happy ending.
NO_LONGER_A_PROBLEM = _any(
    r"""(?<!not )(?<!be )(?<!yet )(?:resolved|solved|fixed|recovered) | overc[oa]me | bounced back | despite |
    opportunity | motivated by | inspired by | enjoys | grateful | thankful | problem.solving |
    in the end | succeeded | no (?:problems?|delays?|blockers?|trouble|risks?)"""
)
SENTIMENT = _any(
    r"""values | believes | feels | loves | enjoys | appreciates | admires | expresses | acknowledges | encourages |
    expressed | mentions |
    advises | praises | compliments | finds | is (?:determined|supportive|proud|grateful|excited|passionate|inspired)"""
)
LONG_AGO = _any(r"years? ago | last (?:year|summer|winter) | as a child | used to")
SUPPOSED = _any(r"if|unless|whether|whenever")
_DESCRIBING = re.compile(r"\b(?:a|an|the|is|are|stay|stays|staying|get|getting|of|on \w+|his|her) $", re.I)
REASON = re.compile(r",? (?=(?:because|due to|so that|in order to|owing to|in hopes of|as a result of) )", re.I)
SUMMARY_HEADING = re.compile(
    r"(?:\d+\.? )?(?:abstract|(?:executive )?summary|overview|introduction|purpose|about)$", re.I
)
BOILERPLATE_HEADING = re.compile(
    r"(?:copyright|licen[cs]e|acknowledge?ments?|references|footnotes|bibliography|(?:table of )?contents)$", re.I
)
HISTORY_HEADING = re.compile(r"(?:\w+ )?history\b|change ?log|revisions$|appendix|annex", re.I)
# A sentence that opens like this is about a special case.
EXCEPTION = re.compile(r"If|When|Whenever|Unless|In (?:exceptional|rare|the event)|For the (?:initial|first)")
# A sentence that opens like this leans on the one before it.
LEANS_BACK = re.compile(
    r"\(|(?:However|But|And|Also|So|Then|Instead|Otherwise|Therefore|Thus|In addition|For example|For instance|Per|"
    r"[^.]{0,40}, this means|"
    r"It|It['’]s|They|Their|These|Those|That|He|She|Such|This (?:is|can|means|was|will|has|may|must|requires))\b"
)


def happened(cue: re.Pattern[str], text: str) -> bool:
    """The cue is there, and nothing before it in its sentence denies or merely supposes it."""
    for match in cue.finditer(text):
        before, after = text[: match.start()].rpartition(". ")[2], text[match.end() :]
        # "The signed copy" and "stay organised" describe a thing; they do not report an act.
        describes = match[0].endswith("ed") and (_DESCRIBING.search(before) or after.startswith(" by "))
        if (
            not SUPPOSED.search(before)
            and not is_denied(text, match.start())
            and not (describes and cue in (STEP, PROGRESS))
            and not before.endswith(" be ")
        ):
            return not text.endswith("?")
    return False


def is_problem(text: str) -> bool:
    return happened(RISK, text) and not NO_LONGER_A_PROBLEM.search(text) and not LONG_AGO.search(text)


def is_recent(cue: re.Pattern[str], text: str) -> bool:
    return happened(cue, text) and not LONG_AGO.search(text)


def has_figure(text: str) -> bool:
    """A sum, a measure, a count of something in figures, or a date with its month and year."""
    amounts = find_amounts(text)
    if any(amount.dimension != COUNT or (amount.unit.name and amount.written[0].isdigit()) for amount in amounts):
        return True
    return any(named.year and named.month for named in named_dates(text))
