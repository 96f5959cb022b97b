"""Whether an English sentence requires, forbids, advises or allows something."""

import re
from typing import Literal

Obligation = Literal["forbidden", "required", "discouraged", "advised", "optional", "allowed"]

_NOT = r"(?: not| never|n['’]t)"
_BE = r"(?:is|are|be|was|were|remains?)"
_ADVERB = r"(?: (?:[a-z]{2,12}ly|also|now|still|always))?"
_NEEDED = r"(?:required|mandatory|compulsory|obligatory|obliged|essential)"
_ALLOWED = r"(?:allowed|permitted)"
# At one place in a sentence the first that fits wins, so denials stand before what they deny.
_PATTERNS: dict[Obligation, str] = {
    "forbidden": rf"(?:must|shall|may){_NOT}|{_BE}(?:{_NOT}| no longer) {_ALLOWED}|not {_ALLOWED}"
    rf"|{_BE}{_ADVERB} (?:forbidden|prohibited|banned)|(?:no|nobody)\b[^.,;]{{0,40}}? (?:may|must|shall|{_ALLOWED})"
    r"|^(?:please )?(?:never|do not|don['’]t)",
    "optional": rf"need{_NOT}|(?:do|does){_NOT} (?:have|need) to|{_BE}(?:{_NOT}| no longer) {_NEEDED}|not {_NEEDED}"
    rf"|no\b[^.,;]{{0,40}}? {_BE} {_NEEDED}|no need to|optional",
    "discouraged": rf"(?:should|ought){_NOT}|(?:{_BE}{_NOT}|not) (?:recommended|advised)|discouraged",
    "required": rf"must|shall|(?:has|have|needs?) to|{_BE}{_ADVERB} {_NEEDED}"
    r"|mandatory|compulsory|(?-i:REQUIRED)|^always",
    "advised": r"should|ought to|recommended|advisable",
    "allowed": rf"(?<!\d )(?-i:may|MAY)(?! \d)|{_BE}{_ADVERB} {_ALLOWED}",
}
_CUE = re.compile(rf"\b(?:{'|'.join(f'(?P<{name}>{cue})' for name, cue in _PATTERNS.items())})\b", re.I)


def obligation(sentence: str) -> Obligation | None:
    """The strongest that it states. A question states none."""
    if sentence.rstrip().endswith("?"):
        return None
    stated = {match.lastgroup for match in _CUE.finditer(sentence.strip())}
    strongest: tuple[Obligation, ...] = ("forbidden", "required", "discouraged", "advised", "optional", "allowed")
    return next((name for name in strongest if name in stated), None)


def is_binding(sentence: str) -> bool:
    return obligation(sentence) in ("required", "forbidden")
