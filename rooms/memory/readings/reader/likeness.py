"""Whether two entries are the same one, and whether a later sentence says that an entry is over."""

import re
from functools import lru_cache

from loomworks.language.dates import without_dates
from loomworks.language.negation import has_negation
from loomworks.language.periods import WEEKDAYS
from loomworks.language.sentences import sentences
from loomworks.language.words import content_terms, plain_words, stem, without_links
from rooms.memory.readings.reader.subjects import identifiers_in

ALIKE = 0.75
COVERED = 0.6
FEWEST_RETOLD = 3  # Terms in common, unless one wording lies wholly within the other.
_STATUS_WORDS = """action item ongoing done complete closed open pending outstanding carried forward over still progress
    going agreed asked need next meeting week due shall decided resolved"""
_BOOKKEEPING = frozenset(map(stem, [*_STATUS_WORDS.split(), *WEEKDAYS]))
_DECIDING = frozenset(map(stem, ["discussion", "approved", "accepted", "adopted", "voted", "unanimously"]))
_MAKING = frozenset(map(stem, ["create", "provide", "produce", "prepare", "draft", "write", "compile"]))
_DONE = re.compile(
    r"\b(?:(?:has|have|had)(?: \w+){0,2} (?:\w+ed|\w+en|sent|done|paid|bought|made|met|put|set|got|found)"
    r"|(?:was|were|is|are)(?: now)? (?:\w+ed|sent|done|paid|bought|written|made|complete)"
    r"|(?<!be )(?:sent|wrote|paid|bought|spoke|met|done|(?!discussed|agreed|asked|need)[a-z]{3,}ed))\b"
)
_NOT_YET = re.compile(r"\b(?:will|to be|yet|still|should|would|going to|needs?|if|awaiting|waiting|hop\w+)\b|\?", re.I)
_UNDONE = re.compile(
    r"\b(?:revers|rescind|overturn|revok|revert|cancel|scrap|abandon|supersed|withdr[ae]w|instead|no longer|after all"
    r"|rather than|not to)",
    re.I,
)


@lru_cache(maxsize=20_000)
def gist(text: str) -> frozenset[str]:
    """Its terms, without those that change as an action is carried from one meeting to the next."""
    return frozenset(content_terms(without_dates(without_links(text[:600])))) - _BOOKKEEPING


def are_the_same(one: str, other: str) -> bool:
    """Whoever copies an action forward may close up a hyphen, or say "create" for "provide"."""
    pairs = [(gist(one), gist(other)), (gist(one.replace("-", "")), gist(other.replace("-", "")))]
    pairs += [(ours - _MAKING, theirs - _MAKING) for ours, theirs in pairs if ours & _MAKING and theirs & _MAKING]
    return any(_coincide(ours, theirs) for ours, theirs in pairs)


def share_retold(one: str, other: str, subjects: tuple[str, str] = ("", "")) -> float:
    """How much of the shorter is in the other, for two wordings of a decision. It is 0 if they may be two decisions."""
    ours, theirs = ((gist(text) | gist(about)) - _DECIDING for text, about in zip((one, other), subjects, strict=True))
    common, fewer = len(ours & theirs), min(len(ours), len(theirs))
    if common < max(COVERED * fewer, 2 if common == fewer else FEWEST_RETOLD) or not gist(one) & gist(other):
        return 0
    if has_negation(one) != has_negation(other) or swap_a_word(one, other):
        return 0
    if _names_and_figures(one) - theirs - _DECIDING and _names_and_figures(other) - ours - _DECIDING:
        return 0
    return common / fewer


def _names_and_figures(text: str) -> set[str]:
    words = (word for sentence in sentences(without_links(text[:600])) for word in plain_words(sentence)[1:])
    return set(gist(" ".join(word for word in words if not word.islower())))


def swap_a_word(one: str, other: str) -> bool:
    """Each has a word of its own in the same place, as "paint the north gate" and "paint the south gate" do."""
    differ_little = min(len(gist(one) - gist(other)), len(gist(other) - gist(one))) <= 2
    return differ_little and bool(_places_of_own_words(one, other) & _places_of_own_words(other, one))


def _places_of_own_words(text: str, other: str) -> set[tuple[str, str]]:
    own = gist(text) - gist(other) - _DECIDING
    parts = (["", *map(stem, plain_words(each.lower())), ""] for each in sentences(without_links(text[:600])))
    trios = (trio for words in parts for trio in zip(words, words[1:], words[2:], strict=False))
    return {(before, after) for before, word, after in trios if word in own and gist(text) & {before, after}}


def _coincide(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    if len(ours & theirs) < max(ALIKE * len(ours | theirs), 2):
        return False
    # Where each has a word that the other lacks, they may be two things: "the north gate" and "the south gate".
    return (ours <= theirs or theirs <= ours) and _figures(ours) == _figures(theirs)


def may_report(text: str) -> bool:
    return bool(_DONE.search(text) or _UNDONE.search(text))


def finishes(sentence: str, action: str, owner: str) -> bool:
    wanted = gist(action) - gist(owner)
    if not _covers(sentence, action, wanted) or _NOT_YET.search(sentence) or has_negation(sentence):
        return False
    return any(gist(done[0]) & wanted or re.search("done|complet|finish", done[0]) for done in _DONE.finditer(sentence))


def undoes(sentence: str, decision: str) -> bool:
    said_too = {word[0].lower() for word in _UNDONE.finditer(decision)}
    is_new = any(word[0].lower() not in said_too for word in _UNDONE.finditer(sentence))
    return is_new and _covers(sentence, decision, gist(decision), least=0.5)


def _covers(sentence: str, entry: str, wanted: frozenset[str], least: float = COVERED) -> bool:
    named = {each.key for each in identifiers_in(entry)}
    is_covered = len(wanted & gist(sentence)) >= max(least * len(wanted), 2)
    return is_covered and named <= {each.key for each in identifiers_in(sentence)}


def _figures(terms: frozenset[str]) -> set[str]:
    return {term for term in terms if any(map(str.isdigit, term))}
