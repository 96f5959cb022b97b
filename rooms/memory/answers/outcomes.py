"""Which way a decision went, so that "turned down" finds "rejected"."""

import re

from loomworks.language.negation import is_denied

ACCEPTED, REJECTED, WITHDRAWN, DEFERRED = "accepted", "rejected", "withdrawn", "deferred"
SETTLING = (ACCEPTED, REJECTED, WITHDRAWN, DEFERRED)
_WORDS = {
    ACCEPTED: r"accept(?:s|ed|ing|ance)?|approv(?:es?|ed|ing|al)|adopt(?:s|ed|ing)?|ratif(?:y|ied)|endorsed?"
    r"|sign(?:ed)? off(?: on)?|(?:say|said) yes(?: to)?|green-?li(?:ght|t|ghted)"
    r"|(?:give|gave|given) the go-ahead(?: for)?|voted? (?:for|in favou?r(?: of)?)"
    r"|(?<=was )(?:carried|passed)|(?<=motion )(?:carried|passed)",
    REJECTED: r"reject(?:s|ed|ing|ion)?|declined?|refused?|veto(?:ed)?|(?:turn|turned|vote|voted) down"
    r"|(?:say|said) no(?: to)?|decided? against|(?<=motion )(?:failed|defeated)",
    WITHDRAWN: r"withdr(?:aw|ew|awn)|cancel(?:l?ed)?|abandon(?:ed)?|scrap(?:ped)?|called off",
    DEFERRED: r"defer(?:red)?|postponed?|shelved?|put (?:off|on hold)",
}
_OUTCOME = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _WORDS.items()), re.I)
_UNSETTLED = re.compile(
    r"\b(?:if|whether|unless|until|once|before|might|may|could|would|lean\w*|consider\w*)\b[^,;:]{0,60}$", re.I
)


def outcome_asked(question: str) -> str:
    return str(found.lastgroup) if (found := _OUTCOME.search(question)) else ""


def outcomes_stated(sentence: str) -> list[tuple[str, int]]:
    """Each, with where it stands. "Not approved" is a rejection, and "if it is approved" is nothing."""
    stated = []
    for found in _OUTCOME.finditer(sentence):
        if _UNSETTLED.search(sentence, max(found.start() - 80, 0), found.start()):
            continue
        if not is_denied(sentence, found.start()):
            stated.append((str(found.lastgroup), found.start()))
        elif found.lastgroup == ACCEPTED and "yet" not in sentence:
            stated.append((REJECTED, found.start()))
    return stated


def without_outcomes(text: str) -> str:
    return _OUTCOME.sub(" ", text)


def in_plain_words(question: str) -> str:
    """With "accept" for "say yes to", which the models know better."""
    plain = {ACCEPTED: "accept", REJECTED: "reject", WITHDRAWN: "cancel", DEFERRED: "postpone"}
    return _OUTCOME.sub(lambda found: plain[str(found.lastgroup)] if " " in found[0] else found[0], question)
