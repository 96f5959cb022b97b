"""Removing sentences that claim an action from the model's small talk.

This is a second line, and best-effort: the first is that such a turn has no route to a write, and always says so.
It leans towards removing too much, since losing a pleasantry costs nothing.
"""

import re
import unicodedata
from itertools import pairwise

from companion.language.phrasing import pattern
from loomworks.language.sentences import sentence_spans

# Regular verbs by their stem, so that one ending covers "saved", "saving" and "saves".
_STEMS = (
    "sav|stor|record|logg|not|add|fil|captur|committ|confirm|approv|dismiss|discard|delet|remov|eras|wip|clear|retract"
    "|revok|grant|updat|chang|edit|revis|amend|correct|fix|creat|draft|deriv|render|generat|produc|publish|export|upload"
    "|download|e-?mail|mail|messag|text|forward|shar|post|notifi|contact|call|phon|schedul|book|order|cancell?|archiv"
    "|finali[sz]|queu|start|launch|submitt|deliver|dispatch|print|handl|sort|complet|finish|process|mov|renam|pinn"
    "|remember|invit|arrang|prepar|sync|sign|mark|appli|enabl|disabl|switch|open|clos|transferr|issu|register|replac"
)
_IRREGULAR = (
    "sent|held|kept|made|done|wrote|written|paid|put|set|took|taken|gave|given|told|forgot|forgotten|withdrew|withdrawn"
    "|built|ran|went|gone|got|bought|drew|drawn|threw|thrown|dealt|began|begun|left|spoke|rang|came|flew|did"
)
_PAST = rf"(?:\w{{2,}}ed|{_IRREGULAR})"
_ADVERBS = r"(?:(?:just|now|already|also|all|duly|then|since|\w+ly) ){0,3}"
_HARMLESS = r"(?!need\b|glad\b|pleased\b|interested\b|excited\b|delighted\b|wondering\b|afraid\b)"
CLAIMS = [
    pattern(source)
    for source in (
        # Any past or ongoing form of a verb that Loomworks, or an assistant, might perform.
        rf"\b(?:(?:{_STEMS})ed|sent|held|written|paid|forgotten|withdrawn|done)\b",
        rf"(?:^\W*|\b(?:am|is|are|was|were|be|been|now|currently|busy) |'(?:m|s|re) ){_ADVERBS}"
        rf"(?!nothing)(?:(?:{_STEMS})ing|sending|holding|writing|working on|putting|setting|taking care)\b",
        # The speaker doing anything at all, in the past, now or in the future.
        rf"\b(?:i|we|the companion|loomworks)(?:'ve|'d| have| has| had)? {_ADVERBS}{_HARMLESS}{_PAST}\b",
        rf"\b(?:i|we)(?:'m|'re| am| are| was| were|'ve been| have been) {_ADVERBS}"
        rf"{_HARMLESS}(?:\w+ing|about to|on it)\b",
        r"\b(?:i|we|the companion|loomworks)(?:'ll| will| shall| did)\b|\blet me (?!know)",
        rf"\b(?:i|we) {_ADVERBS}(?:(?:{_STEMS})e?|send|hold|commit|submit|log|notify)\b",
        # The passive, and reports of a result that name no act.
        rf"(?:\b(?:has|have|had)|'s|'ve) {_ADVERBS}(?:been|gone|arrived|reached|landed)\b",
        rf"\b(?:was|were|being|will be|'ll be|got|gets) {_ADVERBS}{_PAST}\b",
        r"\b(?:is|are|'s|'re) (?:now|no longer|ready|live|complete|official|safe|gone|out|off|attached|underway)\b",
        r"\b(?:all set|taken care of|on (?:its|their|the) way|in progress"
        r"|under way|good to go|went (?:out|through|off))\b",
        r"\b(?:on|in|into|to|part of) (?:the |your |their |his |her )?"
        r"(?:record|memory|inbox|queue|file|space|calendar|system|notes|hands)\b",
        r"\b(?:consider (?:it|that|this|the)|you(?:'ll| will| should) (?:now )?(?:find|see|get|receive|have))\b",
        r"\b(?:now (?:has|have|contains?|shows?|says?|reads?|includes?)|got it|will do"
        r"|success(?:ful(?:ly)?)?)\b|[✓✔✅☑]",
        r"(?:\bwill|'ll) (?:go|arrive|reach|land|appear)\b|\b(?:goes|going) (?:out|off)\b|\b(?:is|are|be) with\b",
        rf"^\W*{_ADVERBS}{_PAST}\b",
        r"^\W*(?:on it|gonna|expect)\b|\b(?:leave (?:it|that|this) (?:with|to) me|i won't forget|as we speak"
        r"|by now|shortly|up to date|in place|in the post|off your (?:list|plate)|you asked for)\b",
        r"\b(?:it|that|they)(?:'s|'re| is| are) (?:all )?(?:in|there|away|through)(?: now)?\W*$",
    )
]
# No list of verbs is complete. But the model has seen none of the work, so it has nothing true to report: a sentence
# about what happened, what will, or how a piece of work stands is kept only as a question or as advice.
_WORK = (
    "note|report|draft|snapshot|render|artifact|document|file|upload|pdf|e-?mail|message|invoice|payment|booking|order"
    "|invitation|change|request|approval|permission|reminder"
)
REPORT = pattern(
    rf"(?<!\byou\s)(?<!\ba\s)(?<!\ban\s)\b{_HARMLESS}(?!(?:indeed|speed|feed|seed|hundred|red|bed|shed)\b){_PAST}\b"
    rf"|(?:\bwill|'ll) (?:\w+ly )?(?:have|get|receive|hear)\b"
    rf"|\b(?:the|your|that|this|those|these|a new) (?:[\w-]+ ){{0,2}}(?:{_WORK})s?\b"
)
ADVICE = pattern(
    r"\?\W*$|^\W*(?:if|try|ask|consider|perhaps|maybe)\b"
    r"|\b(?:could|might|would|you can|can't|cannot|often|usually|tends?|sounds?|worth)\b"
)
CLAUSE = re.compile(r";|\s[—–-]\s|—|,\s(?=(?:and|but|so)\b)")
# Any stop counts, even an abbreviation's or one inside a quotation, so that a claim cannot shelter behind advice.
STOP = re.compile(r"(?<=[.!?…])\s+|(?<=[。！？])")


def claims_an_action(sentence: str) -> bool:
    return any(map(_claims_an_action, STOP.split(sentence)))


def _claims_an_action(sentence: str) -> bool:
    visible = (each for each in unicodedata.normalize("NFKC", sentence) if unicodedata.category(each) != "Cf")
    plain = re.sub(r"[*_`]", "", "".join(visible))
    reports = (REPORT.search(clause) and not ADVICE.search(clause) for clause in CLAUSE.split(plain))
    return any(claim.search(plain) for claim in CLAIMS) or any(reports)


def sentences_of(text: str) -> list[str]:
    """Each keeps the space after it, so that those which are kept join up into the same paragraphs."""
    starts = [start for start, _ in sentence_spans(text, by_line=True)]
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]
