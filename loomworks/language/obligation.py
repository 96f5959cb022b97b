"""Whether an English sentence requires, forbids, advises or allows something."""

import re
from typing import Literal

from loomworks.language.sentences import sentences

Obligation = Literal["forbidden", "required", "discouraged", "advised", "optional", "allowed"]
Force = Literal["required", "recommended", "optional", "informative"]

_NOT = r"(?: not| never|n['’]t)"
_BE = r"(?:is|are|be|remains?)"
_ADVERB = r"(?: (?:[a-z]{2,12}ly|also|now|still|always))?"
_NEEDED = r"(?:required|mandatory|compulsory|obligatory|obliged)"
_ALLOWED = r"(?:allowed|permitted)"
_GUESS = r"(?! (?:have|well|seem|vary|cause|be (?:a|an|able|because|due|necessary|possible))\b| \d)"
# Strongest first. At one place in a sentence the first that fits wins, so "must not" stands before "must".
_PATTERNS: dict[Obligation, str] = {
    "forbidden": rf"(?:must|shall){_NOT}|may not{_GUESS}|(?:{_BE}(?:{_NOT}| no longer)|not) {_ALLOWED}"
    rf"|{_BE}{_ADVERB} (?:forbidden|prohibited|banned)|(?:no|nobody) [^.,;]{{0,40}}?\b(?:may|must|shall|{_ALLOWED})",
    "required": r"must(?!-| have been)|shall(?! (?:we|I)\b)|(?<!\bI )(?<!\bwe )(?<!not )(?<!n['’]t )ha(?:s|ve) to"
    rf"|{_BE}{_ADVERB} {_NEEDED}|(?<!that )(?<!which )(?<!not )(?<!n['’]t )requires?|(?-i:REQUIRED)",
    "discouraged": rf"(?:should|ought){_NOT}(?! have been)|{_BE}{_NOT} (?:recommended|advised)|{_BE} discouraged",
    "advised": rf"should(?! have been)|ought to|{_BE}{_ADVERB} (?:recommended|encouraged|advisable|expected to)",
    "optional": rf"need{_NOT}|(?:do|does){_NOT} (?:have|need) to|(?:{_BE}(?:{_NOT}| no longer)|not) {_NEEDED}"
    rf"|no [^.,;]{{0,60}}?\b{_BE} {_NEEDED}|{_BE}{_ADVERB} optional|optionally",
    "allowed": rf"(?<!\d )(?<!\bin )(?-i:may|MAY){_GUESS}|{_BE}{_ADVERB} {_ALLOWED}",
}
_CUE = re.compile(rf"\b(?:{'|'.join(f'(?P<{name}>{cue})' for name, cue in _PATTERNS.items())})\b", re.I)
_REPORTED = re.compile(r"\b(?:said|asked) (?:that|whether)\b")
_FORCES: dict[Obligation, Force] = {
    "forbidden": "required",
    "required": "required",
    "discouraged": "recommended",
    "advised": "recommended",
    "optional": "optional",
    "allowed": "optional",
}


def obligation(sentence: str) -> Obligation | None:
    """The strongest that it states. A question states none, and nor does a report of what somebody said."""
    if sentence.rstrip().endswith("?") or _REPORTED.search(sentence):
        return None
    stated = {match.lastgroup for match in _CUE.finditer(sentence)}
    return next((name for name in _PATTERNS if name in stated), None)


def is_binding(sentence: str) -> bool:
    return obligation(sentence) in ("required", "forbidden")


def force_of(text: str) -> Force:
    """The normative force of its strongest sentence."""
    stated = set(map(obligation, sentences(text))) if _CUE.search(text) else set()
    return next((force for name, force in _FORCES.items() if name in stated), "informative")
