"""The turns of phrase that may make a sentence a decision, action, risk or question.

A few settle it. The rest only put the sentence to the model, which keeps the model's work small.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rooms.memory.readings.reader.notes import Span
from rooms.memory.readings.reader.people import BODY, TASKS, Undertaking, undertakings
from rooms.memory.readings.vocabulary import Kind, Outcome

_REJECTS = (
    r"reject|declin|refus|den(?:y|ied)|turn(?:ed)? (?:it )?down|veto|ruled? out|voted? down|against|defeated|lost"
)
_DEFERS = (
    r"defer|postpon|tabl(?:e|ed)\b|shelv|put (?:it )?(?:off|on hold)|hold off|held over|carr(?:y|ied) (?:over|forward)"
)
_ACCEPTS = r"accept|approv|adopt|ratif|endors|sign(?:ed)? off|authori[sz]|carried|passed|grant(?:ed)?\b|green[- ]?l"
_OUTCOMES = {
    outcome: re.compile(rf"\b(?:{verbs})", re.I)
    for outcome, verbs in ((Outcome.REJECTED, _REJECTS), (Outcome.DEFERRED, _DEFERS), (Outcome.ACCEPTED, _ACCEPTS))
}
_DECIDES = re.compile(
    r"""\b(?:(?P<plainly>decided|resolved(?=:|,?\ (?:that|to|not|unanimously|by\ a)\b)|voted(?=\ (?:[\w–-]+\ )?(?:to|against|for|in)\b)
        |(?:we(?:['’]re|\ are)|we(?:['’]ll|\ will)|let['’]s)\ go(?:ing)?\ (?:ahead\ )?with|opted|settled\ on
        |(?:the\ )?decision\ (?:is|was)(?:\ (?:made|taken))?\ (?:to|that|not)|(?:made|took)\ (?:the|a)\ decision\ (?:to|that|not))
    |(?P<agreed>agreed|agrees?(?=\ (?:to|that)\b))
    |(?P<ruled>(?:re-?)?(?:approved|accepted|rejected|adopted|declined|refused|denied|ratified|endorsed|vetoed|deferred
        |postponed|tabled|shelved|elected|appointed|co-opted|authori[sz]ed|granted)|approves|accepts|rejects
        |signed\ off|turned\ (?:it\ )?down|ruled\ out|green-?lit|green\ light|go-ahead|voted)
    |(?P<chose>chose|chosen|selected|picked|concluded|determined|consensus|no\ objections?|(?:is|are|was|were)\ (?:fine|ok|okay|happy)\ with
        |go(?:ing)?\ (?:ahead|with)|went\ with|(?:we|we['’]re)\ (?:will\ |are\ )?(?:not|no\ longer|us(?:e|ing)|adopt|keep|drop|switch|stay|stick|mov)\w*
        |we\ won['’]t|from\ now\ on|going\ forward))\b""",
    re.I | re.X,
)
_CARRIED = re.compile(
    r"\b(?:(?:motion|resolution|proposal|amendment|vote|it|this)(?: \w+)? (?:was |is )?(?:\w+ly )?"
    r"(?:carrie[ds](?! (?:out|over|forward))|passe[ds](?! (?:to|on|the|through))|fail(?:ed|s)(?=[ .,]*(?:$|\d|by|on a|for))|defeated|lost(?=\W*(?:$|\d|by)))"
    r"|carried(?=\W*(?:$|unanimously|\d|nem|by \w+ votes))|all (?:were )?in favou?r|all ayes|passed unanimously"
    r"|unanimously (?:carried|passed))",
    re.I,
)
MOVED = re.compile(r"\b(?:moved|proposed|motion|seconded|moves)\b", re.I)
# Before the verb, these say that it has not happened.
_UNREAL = re.compile(
    r"(?:\b(?:not|never|nothing|yet|no \w+|be|being|get|gets|getting|nor)|n['’]t)\s+(?:(?:yet|been|was|has|have|be|\w+ly)\s+){0,3}$"
    r"|\b(?:if|once|unless|until|when|whether|before|assuming|should|pending)\b(?: [\w'’-]+){0,6} $"
    r"|\b(?:as|previously|already|an?|the|its|their|our|of|with|for|newly|recently|pre)[ -]$",
    re.I,
)
_RISKS = re.compile(
    r"\b(?:(?P<plainly>there (?:is|was|remains) an? (?:\w+ )?(?:risk|danger) (?:that|of)|(?:main|biggest|key) risk (?:is|was))"
    r"|risks?(?! (?:assessment|register|management))|at risk|danger|concern(?:s|ed)?|worr(?:y|ied|ies)|jeopardi\w+|blocke[rd]"
    r"|(?:may|might|could) (?:not|slip|fail|delay|break|lose|miss|cause|run out|overrun|be (?:late|delayed|lost))|warned)\b",
    re.I,
)
_WONDERS = re.compile(
    r"\b(?:(?P<plainly>open question|remains? (?:unclear|undecided|unresolved|to be (?:seen|decided)))"
    r"|(?:unclear|not clear|unknown|undecided|unsure|not (?:yet )?(?:known|decided)) (?:whether|if|how|who|what|when|which)"
    r"|to be (?:decided|determined)|yet to (?:be )?decided?|need to decide)\b|\?$",
    re.I,
)
_REASON = re.compile(
    r"\b(?:because(?: of)?|(?<=, )(?:as|since)|(?:as|since)(?= (?:it|they|this|there|we|the \w+ (?:is|was|are|were|has|had))\b)"
    r"|due to|owing to|given that|on the grounds (?:that|of)|in order to|so that|so as to|in (?:view|light) of"
    r"|(?:the )?(?:reason|rationale)(?: is| was|:))\s+(?=\S)",
    re.I,
)
_GIVES_A_REASON = re.compile(r"(?:(?:this|that) (?:is|was) because|(?:the )?(?:main )?(?:reason|rationale)\b)", re.I)
_PERSONAL = ("agreed to", "offered to", "volunteered to", "undertook to", "promised to")


@dataclass(frozen=True)
class Cue:
    kind: str
    at: int
    name: str  # What sort of phrase it is, for the model.
    sure: bool = False
    likely: bool = False  # What is taken until the model has arrived.


def cues_in(sentence: str) -> list[Cue]:
    if sentence.rstrip().endswith("?"):
        return [Cue(Kind.QUESTION, 0, "asks")]
    promised = list(undertakings(sentence))
    cues = [*_decisions(sentence, promised), *map(_action, promised)]
    for kind, pattern in ((Kind.RISK, _RISKS), (Kind.QUESTION, _WONDERS)):
        if match := pattern.search(sentence):
            cues.append(Cue(kind, match.start(), match[0].lower().split()[0], sure=bool(match["plainly"])))
    return cues


def outcome_of(words: str, at: int = 0) -> str:
    """From the verb that decides, and the few words after it: "decided to reject", "agreed not to adopt"."""
    near = words[at : at + 60]
    if re.match(r"(?:\w+ ){0,3}?(?:fail|defeated|lost)", near, re.I) and _CARRIED.match(near):
        return Outcome.REJECTED
    lead = re.match(r"(?:\S+ ){0,4}\S*", near)
    found = [
        (match.start(), outcome) for outcome, verbs in _OUTCOMES.items() if lead and (match := verbs.search(lead[0]))
    ]
    if not found:
        return Outcome.ACCEPTED if _CARRIED.match(near) else Outcome.AGREED
    start, outcome = min(found)
    between = near[:start].lower()
    if re.search(r"\b(?:the|an?|that|on)\b", between) and not _CARRIED.match(near):
        return Outcome.AGREED  # "Agreed that the grant ..."
    if re.search(r"\bnot\b|n['’]t", between):
        return Outcome.REJECTED if outcome == Outcome.ACCEPTED else Outcome.AGREED
    return outcome


def reason_in(text: str, span: Span, following: Span | None) -> Span:
    if match := _REASON.search(text, *span):
        return match.end(), match.end() + len(text[match.end() : span[1]].rstrip(". "))
    return following if following and _GIVES_A_REASON.match(text, *following) else (0, 0)


def _decisions(sentence: str, promised: list[Undertaking]) -> Iterator[Cue]:
    if (carried := _CARRIED.search(sentence)) and not _UNREAL.search(
        sentence[: carried.start()].removesuffix("The ").removesuffix("the ")
    ):
        is_formal = MOVED.search(sentence) or not re.match(r"it|this", carried[0], re.I)
        yield Cue(Kind.DECISION, carried.start(), "carried", sure=bool(is_formal))
    for match in _DECIDES.finditer(sentence):
        before = sentence[max(match.start() - 60, 0) : match.start()]
        is_a_noun = match[0].lower() in ("consensus", "go-ahead", "green light") or "decision" in match[0].lower()
        if re.search(r"\b(?:no|not|without)\b", before[-25:]) if is_a_noun else _UNREAL.search(before):
            continue
        if re.match(r"[ -]upon [a-z]", sentence[match.end() :]) and not re.search(r"\b(?:was|were|we) $", before):
            continue
        if any(
            each.how.endswith(_PERSONAL)
            and each.party in ("name", "office")
            and each.at < match.start() < each.at + len(each.who) + 12
            and not each.who.isupper()
            for each in promised
        ):
            continue
        by_a_body = (
            re.search(rf"\b(?:{BODY}|we|it was|it is|all)\b", sentence[: match.start()], re.I) or not before.strip()
        )
        sure = bool(
            match["plainly"] or (match["agreed"] and by_a_body) or (match[0].isupper() and not sentence.isupper())
        )
        name = match.lastgroup or ""
        yield Cue(Kind.DECISION, match.start(), name, sure=sure, likely=bool(by_a_body) and name != "chose")


def _action(undertaking: Undertaking) -> Cue:
    how, party = undertaking.how, undertaking.party
    is_a_person, is_a_task = party in ("name", "office"), undertaking.verb in TASKS
    is_given = bool(re.search(r"asked|tasked|instructed|action|volunteered|offered|undertook", how))
    is_firm = (
        how not in ("should", "must") and "need" not in how and not (undertaking.who.isupper() and "agreed" in how)
    )
    name = f"{party} {'task' if is_a_task else 'other'} {'given' if is_given else how.split()[0]}"
    sure = is_a_person and (is_given or (is_a_task and is_firm))
    return Cue(
        Kind.ACTION, undertaking.at, name, sure=sure, likely=is_given or (is_a_task and is_firm and "agreed" not in how)
    )
