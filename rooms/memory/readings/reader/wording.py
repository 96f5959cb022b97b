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
    r"|wait (?:for|until)|paus"
)
_ACCEPTS = r"accept|approv|adopt|ratif|endors|sign(?:ed)? off|authori[sz]|carried|passed|grant(?:ed)?\b|green[- ]?l"
_OUTCOMES = {
    outcome: re.compile(rf"\b(?:{verbs})", re.I)
    for outcome, verbs in ((Outcome.REJECTED, _REJECTS), (Outcome.DEFERRED, _DEFERS), (Outcome.ACCEPTED, _ACCEPTS))
}
_DECIDES = re.compile(
    r"""\b(?:(?P<plainly>decided|resolved(?=:|,?\ (?:that|to|not|unanimously|by\ a)\b)|voted(?=\ (?:[\w–-]+\ )?(?:to
        |against|for|in)\b)
        |(?:we(?:['’]re|\ are)|we(?:['’]ll|\ will)|let['’]s)\ go(?:ing)?\ (?:ahead\ )?with|opted|settled\ on
        |(?:the\ )?decision\ (?:is|was)(?:\ (?:made|taken))?\ (?:to|that|not)|(?:made|took)\ (?:the
        |a)\ decision\ (?:to|that|not))
    |(?P<agreed>agreed|agrees?(?=\ (?:to|that|with)\b))
    |(?P<withheld>(?:was|were)\ (?:\w+ly\ )?not\ (?:accepted|approved|adopted|carried|supported|granted))
    |(?P<ruled>(?:re-?)?(?:approved|accepted|rejected|adopted|declined|refused|denied|ratified|endorsed|vetoed|deferred
        |postponed|tabled|shelved|elected|appointed|co-opted|authori[sz]ed|granted)|approves|accepts|rejects
        |(?:gave|given)\ (?:\w+\ )?(?:approval|consent|permission)|discounted
        |signed\ off|turned\ (?:it\ )?down|ruled\ out|green-?lit|green\ light|go-ahead|voted)
    |(?P<chose>agreement\ to|chose|chosen|selected|picked|concluded|determined|consensus|no\ objections?|(?:is|are|was
        |were)\ (?:fine|ok|okay|happy)\ with
        |go(?:ing)?\ (?:ahead|with)|went\ with|(?:we|we['’]re)\ (?:will\ |are\ )?(?:not|no\ longer|us(?:e|ing)|adopt
        |keep|drop|switch|stay|stick|mov)\w*
        |we\ won['’]t|from\ now\ on|going\ forward))\b""",
    re.I | re.X,
)
_CARRIED = re.compile(
    r"\b(?:(?:motion|resolution|proposal|amendment|vote|it|this)(?: \w+)? (?:was |is )?(?:\w+ly )?"
    r"(?:carrie[ds](?! (?:out|over|forward))|passe[ds](?! (?:to|on|the|through))|fail(?:ed|s)(?=[ .,]*(?:$|\d|by"
    r"|on a|for))|defeated|lost(?=\W*(?:$|\d|by)))"
    r"|carried(?=\W*(?:$|unanimously|\d|nem|by \w+ votes))|all (?:were )?in favou?r|all ayes|passed unanimously"
    r"|unanimously (?:carried|passed))",
    re.I,
)
_UNDECIDED = re.compile(r"(?:declined|(?:\w+ ){1,4}?not)(?: to)? (?:decide|(?:make|take) an? (?:\w+ )?decision)", re.I)
MOVED = re.compile(r"\b(?:moved|proposed|motion|seconded|moves)\b", re.I)
# Before the verb, these say that it has not happened.
_UNREAL = re.compile(
    r"(?:\b(?:not|never|nothing|yet|no \w+|be|being|get|gets|getting|nor)|n['’]t)\s+(?:(?:yet|been|was|has|have|be"
    r"|\w+ly)\s+){0,3}$"
    r"|\b(?:if|once|unless|until|when|whether|before|assuming|should|pending|without|now that"
    r"|since the)\b(?: [\w'’-]+){0,6} $"
    r"|\b(?:as|between|previously|already|an?|the|its|their|our|of|in|to|with|for"
    r"|newly|recently|pre)[ -]$",
    re.I,
)
_UNOWNED = re.compile(
    r"\b(?:(?P<needed>needs? to be|will (?:need|have) to(?: be)?)|(?P<passive>will be|would be|(?:is|are|was) to be)"
    r"|(?<!has )(?<!have )(?<!had )(?<!yet )(?<!ed )(?<!due )(?P<listed>to be))"
    r" (?:\w+ly )?(?:\w+ed|sent|written|put|made|sought|bought|drawn|done|brought|taken|set|given|paid)\b"
    r"|\b(?P<given>(?:assigned|taken|recorded) as an action)",
    re.I,
)
_RISKS = re.compile(
    r"\b(?:(?P<plainly>there (?:is|was|remains) an? (?:\w+ )?(?:risk|danger) (?:that|of)|(?:main|biggest"
    r"|key) risk (?:is|was))"
    r"|risks?(?! (?:assessment|register|management))|at risk|danger|(?<!no )(?<!any )concern(?:s|ed)?"
    r"|worr(?:y|ied|ies)|jeopardi\w+"
    r"|blocke[rd]"
    r"|(?:may|might|could) (?:not|slip|fail|delay|break|lose|miss|cause|run out|overrun|be (?:late|delayed|lost))"
    r"|warned)\b",
    re.I,
)
_WONDERS = re.compile(
    r"\b(?:(?P<plainly>open question|remains? (?:unclear|undecided|unresolved|to be (?:seen|decided)))"
    r"|(?:unclear|not clear|unknown|undecided|unsure|not (?:yet )?(?:known|decided)) (?:whether|if|how|who|what"
    r"|when|which)"
    r"|to be (?:decided|determined)|yet to (?:be )?decided?|need to decide)\b|\?$",
    re.I,
)
_REASON = re.compile(
    r"\b(?:because(?: of)?|(?<=, )(?:as|since)|(?:as|since)(?= (?:it|they|this|there|we|the \w+ (?:is|was|are|were"
    r"|has|had))\b)"
    r"|due to|owing to|given that|on the grounds (?:that|of)|in order to|so that|so as to|in (?:view|light) of"
    r"|(?:the )?(?:reason|rationale)(?: is| was|:))\s+(?=\S)",
    re.I,
)
_GIVES_A_REASON = re.compile(r"(?:(?:this|that) (?:is|was) because|(?:the )?(?:main )?(?:reason|rationale)\b)", re.I)
FORMALITY = re.compile(
    r"\b(?:apolog(?:y|ies)|to adjourn|to close the meeting|agenda (?:was|as)|the agenda\W*$"
    r"|meeting be (?:re-?opened|closed|adjourned|suspended|resumed))",
    re.I,
)
# A body as the subject of the verb: "The board approved", "The TC discussed it and rejected".
_RULES = re.compile(
    rf"^(?:the )?(?:[\w-]+ )?(?:{BODY}|(?-i:[A-Z]{{2,5}})) (?:\w+ed\b.* and |has |have )?(?:\w+ly )?$", re.I
)
_A_PAPER = re.compile(
    r" (?:[A-Z]{2,}s?[ -]?\d|(?:the|an?|their|this) (?:\w+ )?(?:proposal|motion|budget|plan|draft)\b)"
)
_A_BODY = re.compile(rf"\b(?:{BODY}|we|it was|it is|all)\b|^(?:The )?(?-i:[A-Z]{{2,5}})\b", re.I)


@dataclass(frozen=True)
class Cue:
    kind: str
    at: int
    name: str  # What sort of phrase it is, for the model.
    sure: bool = False
    likely: bool = False  # What is taken until the model has arrived.
    verb: str = ""


def cues_in(sentence: str) -> list[Cue]:
    if sentence.rstrip().endswith("?"):
        return [Cue(Kind.QUESTION, 0, "asks")]
    promised = list(undertakings(sentence))
    cues = [*_decisions(sentence, promised), *(_action(each) for each in promised if not _is_a_ruling(each))]
    if match := _UNOWNED.search(sentence):
        cues.append(Cue(Kind.ACTION, match.start(), f"unowned {match.lastgroup}", verb=match[0].split()[-1].lower()))
    for kind, pattern in ((Kind.RISK, _RISKS), (Kind.QUESTION, _WONDERS)):
        if match := pattern.search(sentence):
            cues.append(Cue(kind, match.start(), match[0].lower().split()[0], sure=bool(match["plainly"])))
    return cues


def outcome_of(words: str, at: int = 0) -> str:
    """From the verb that decides, and the few words after it: "decided to reject", "agreed not to adopt"."""
    near = words[at : at + 60]
    if re.match(r"(?:was|were) (?:\w+ly )?not |discounted", near):
        return Outcome.REJECTED
    if re.match(r"(?:\w+ ){0,3}?(?:fail|defeated|lost)", near, re.I) and _CARRIED.match(near):
        return Outcome.REJECTED
    if _UNDECIDED.match(words, at):
        return Outcome.DEFERRED
    near = re.sub(r"^(\w+) (?:that )?(?:it|the \w+) (?:should|would|will|can) be ", r"\1 ", near)
    opening = " ".join(near.split(" ")[:5])
    opening = re.sub(r"(?<=[ (])[A-Z][a-z]+", lambda word: "x" * len(word[0]), opening)  # A title's words rule nothing.
    found = [(match.start(), outcome) for outcome, verbs in _OUTCOMES.items() if (match := verbs.search(opening))]
    if not found:
        return Outcome.ACCEPTED if _CARRIED.match(near) else Outcome.AGREED
    start, outcome = min(found)
    between = near[:start].lower()
    if re.search(r"\b(?:the|an?|that(?! (?:it|we|they) w)|on(?! and))\b", between) and not _CARRIED.match(near):
        return Outcome.AGREED  # "Agreed that the grant ..."
    if re.search(r"\bnot\b|n['’]t", between):
        return Outcome.REJECTED if outcome == Outcome.ACCEPTED else Outcome.AGREED
    return outcome


def reason_in(text: str, span: Span, following: Span | None) -> Span:
    if match := _REASON.search(text, *span):
        return match.end(), match.end() + len(text[match.end() : span[1]].rstrip(". "))
    return following if following and _GIVES_A_REASON.match(text, *following) else (0, 0)


def _decisions(sentence: str, promised: list[Undertaking]) -> Iterator[Cue]:
    carried = _CARRIED.search(sentence)
    if carried and not _UNREAL.search(re.sub(r"\b[Tt]he $", "", sentence[: carried.start()])):
        is_formal = MOVED.search(sentence) or not re.match(r"it|this", carried[0], re.I)
        yield Cue(Kind.DECISION, carried.start(), "carried", sure=bool(is_formal))
    for match in _DECIDES.finditer(sentence):
        before = sentence[max(match.start() - 80, 0) : match.start()]
        if _has_not_happened(match, before) or any(_is_a_promise(each, match.start()) for each in promised):
            continue
        by_a_body = bool(_A_BODY.search(before)) or not before.strip()
        is_shouted = match[0].isupper() and not sentence.isupper()
        is_minuted = match["ruled"] and match[0].endswith("ed") and _is_a_ruling_on_business(match)
        sure = bool(match["plainly"] or is_minuted or (match["agreed"] and by_a_body) or is_shouted)
        name = match.lastgroup or ""
        yield Cue(Kind.DECISION, match.start(), name, sure=sure, likely=by_a_body and name != "chose")


def _is_a_ruling_on_business(verb: re.Match[str]) -> bool:
    """Initials may as well be a program's, as in "The API rejected", unless they discuss things or rule on a paper."""
    before, after = verb.string[: verb.start()], verb.string[verb.end() : verb.end() + 40]
    is_on_a_paper = bool(_A_PAPER.match(after))
    if _RULES.search(before):
        return is_on_a_paper or bool(re.search(rf"{BODY}|discussed|reviewed|considered", before, re.I))
    return is_on_a_paper and bool(re.search(r"(?:^|: )(?:\w+ed\b[\w, ]{0,40} and )?$", before))


def _has_not_happened(verb: re.Match[str], before: str) -> bool:
    if re.fullmatch(r"consensus|go-ahead|green light|.*decision.*", verb[0], re.I):
        return bool(re.search(r"\b(?:no|not|without|if|whether)\b", before[-30:], re.I))
    if verb[0].istitle() and re.search(r"[\w–—(-] ?$", before) and re.match(r" [A-Z]", verb.string[verb.end() :]):
        return True  # It is part of a title.
    describes = re.match(r"[ -]upon (?!the|an?\b)[a-z]", verb.string[verb.end() :])  # "The agreed upon plan"
    return bool(describes or _UNREAL.search(before) or re.search(r"\b(?:whether|if)\b[^,;]*$", before))


def _is_a_promise(undertaking: Undertaking, at: int) -> bool:
    """One person who agrees to do something has an action, and has decided nothing."""
    is_a_person = undertaking.party in ("name", "office") and not undertaking.who.isupper()
    return is_a_person and "agreed" in undertaking.how and 0 < at - undertaking.at < len(undertaking.who) + 12


def _is_a_ruling(undertaking: Undertaking) -> bool:
    return "agreed" in undertaking.how and undertaking.party not in ("name", "office")


def _action(undertaking: Undertaking) -> Cue:
    how, party = undertaking.how, undertaking.party
    is_a_person, is_a_task = party in ("name", "office"), undertaking.verb in TASKS
    is_given = bool(re.search(r"asked|tasked|instructed|action|volunteered|offered|undertook", how))
    is_firm = (
        is_a_task and not ("agreed" in how and undertaking.who.isupper()) and not re.search(r"should|must|need", how)
    )
    name = f"{party} {'task' if is_a_task else 'other'} {'given' if is_given else how.split()[0]}"
    likely = is_given or is_firm
    return Cue(Kind.ACTION, undertaking.at, name, sure=is_a_person and likely, likely=likely, verb=undertaking.verb)
