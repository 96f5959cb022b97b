"""What an English sentence denies, and how far each denial reaches."""

import re
from dataclasses import dataclass

_CUE = re.compile(
    r"\b(?:not|no|never|none|nobody|nothing|nowhere|neither|nor|cannot|without|unable"
    r"|(?:do|does|did|is|are|was|were|has|have|had|could|should|would)nt|[a-z]{1,6}n['’]t)\b",
    re.I,
)
# These look like denials and deny nothing: "not only", "No. 5", "no more than 40", "no-show".
_IDIOM = re.compile(
    r"not (?:only|just|least)\b|no\.? ?\d|no-(?!one\b)|no (?:doubt|matter)\b|nothing but\b"
    r"|not? (?:more|less|fewer|later|earlier|sooner|greater|longer|higher|lower) than\b|(?<=\bor )not\b",
    re.I,
)
_ASIDE = re.compile(r"without\b|not (?:including|counting|included|inclusive|to mention)\b(?! in\b)", re.I)
_BREAK = re.compile(
    r"[;:()\[\]—\n]|[,.!?](?!\w)| [-–] |\b(?:but|however|so that|and (?=(?:we|i|it|they|he|she|the|there|no|not)\b)"
    r"|(?P<subordinate>if|unless|because|although|though|whereas|while|whether|when|whenever|until|which|who))\b",
    re.I,
)
_LEANS_ON = re.compile(r"(?:\b(?:with|at|for|of|by|in)|,|\(|\b(?:but|and)) ?\Z", re.I)
_HAS_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had|will|can|may|must|shall|should)\b", re.I)


@dataclass(frozen=True)
class Negation:
    """The denying word starts at `start` and reaches to `end`. `main` if it denies what the sentence itself says."""

    start: int
    end: int
    main: bool


def find_negations(text: str) -> list[Negation]:
    if not (cues := [cue for cue in _CUE.finditer(text) if not _IDIOM.match(text, cue.start())]):
        return []
    breaks = _BREAK.finditer(text)
    opening, closing = None, next(breaks, None)
    found = []
    for cue in cues:
        while closing and closing.start() < cue.start():
            opening, closing = closing, next(breaks, None)
        end = closing.start() if closing else len(text)
        found.append(Negation(cue.start(), end, _is_main(cue, opening, end)))
    return found


def is_negated(sentence: str) -> bool:
    """True of "The hall is not booked"; false of "It costs €62,000, not including VAT" and "Go if it is not wet"."""
    return any(negation.main for negation in find_negations(sentence))


def is_denied(text: str, at: int) -> bool:
    """Whether the word at a position is in the reach of a denial, as "VAT" is in "not including VAT"."""
    return any(negation.start <= at < negation.end for negation in find_negations(text))


def has_negation(text: str) -> bool:
    """Whether any denying word is there at all, in any sense. For guards, which must err towards doing nothing."""
    return bool(_CUE.search(text))


def _is_main(cue: re.Match[str], opening: re.Match[str] | None, end: int) -> bool:
    text, start = cue.string, cue.start()
    if opening and (opening[0] in "([" or (opening["subordinate"] and opening.start() + len(opening[0]) <= start)):
        return False
    if _ASIDE.match(text, start) and not _HAS_VERB.search(text, max(start - 6, 0), start):
        return False
    if cue[0].lower() in ("no", "not") and text[cue.end() : cue.end() + 1] == ",":
        return False  # "No, the hall is booked."
    if cue[0].lower() in ("no", "not", "none") and _LEANS_ON.search(text, max(start - 6, 0), start):
        # "Passed with no objections" and "Friday, not Monday" say something, and deny only a part.
        return bool(opening and _HAS_VERB.search(text, cue.end(), min(end, start + 80)) and start - opening.end() < 2)
    return True
