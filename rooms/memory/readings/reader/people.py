"""Who is to do something, from how minutes say it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from loomworks.language.dates import MONTH_NAMES
from loomworks.language.periods import WEEKDAYS
from loomworks.language.words import FUNCTION_WORDS

_CAPITAL = "A-ZÀ-ÖØ-ÞĀ-Ž"
_WORD = rf"(?:@\w[\w.-]{{0,38}}\w|(?:Cllr|Mrs?|Ms|Dr|Prof|Revd?|[A-Z])\.|[{_CAPITAL}][\w'’-]{{0,25}})"
_OFFICE = (
    r"(?:vice[- ])?(?:chair(?:man|woman|person)?s?|clerk|secretar(?:y|iat)|treasurer|president|head(?:teacher)?|manager"
    r"|directors?|officers?|editors?|leads?|coordinator|administrator|wardens?|captain|staff|volunteers|everyone|all)"
)
BODY = (
    r"(?:team|group|(?:sub-?)?committee|board|council|working party|trustees|governors|members|councillors|meeting"
    r"|panel|maintainers|task force|co-op|club)"
)
_ONE = rf"(?:(?:[Tt]he )?(?:{_WORD} ){{0,3}}(?:(?:[a-z]{{2,14}} )?(?i:{_OFFICE}|{BODY})\b|{_WORD}))"
NAMES = rf"{_ONE}(?:(?:,? and |, | ?[&/+] ?){_ONE}){{0,3}}"
_ASIDE = r"(?: \([^()]{1,90}\))?"
_ADVERBS = r"(?:(?:also|then|now|first|kindly|still|therefore|[a-z]{3,12}ly) ){0,2}"
_UNDERTAKES = re.compile(
    rf"""(?<![\w'’@-])(?P<who>{NAMES.replace(" ", "[ ]")}|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|[Ss]omeone|[Ss]omebody)
    {_ASIDE.replace(" ", "[ ]")}
    (?:(?P<short>['’]ll)|:?[ ]{_ADVERBS.replace(" ", "[ ]")}
      (?P<said>(?:said|confirmed|advised|agreed|stated)[ ](?:that[ ])?(?:he|she|they)[ ])?
      (?P<how>will|shall|would|should|must|to|needs?[ ]to|(?:is|are|am|was)[ ](?:going[ ]|planning[ ])?to
        |(?:has[ ]|have[ ])?(?:agreed|offered|volunteered|undertook|promised|committed|plans?|intends?)[ ]to
        |(?:was|were|is|are|has[ ]been|have[ ]been|be)[ ]
          (?:asked|tasked|instructed|requested|actioned|assigned|directed)[ ](?:to|with)
        |(?:took|takes|has|have)[ ](?:an?|the)[ ]action(?:[ ]item)?[ ]to))
    [ ]{_ADVERBS.replace(" ", "[ ]")}(?P<verb>[a-z][a-z-]+)""",
    re.X,
)
_HAS_A_MODAL = re.compile(r"\b(?:will|shall|would|should|must|to|tasked)\b|['’]ll\b")
_ASKED = re.compile(
    rf"\b(?P<how>asked|instructed|tasked|directed|requested|assigned|charged?) (?P<who>{NAMES}) (?:to"
    rf"|with) (?P<verb>[a-z-]+)"
)
_GOES_ON = re.compile(
    rf"(?P<who>{NAMES}) [a-z][^.;]{{3,200}}? (?:and|but) (?:will|would|is going to) {_ADVERBS}(?!be\b"
    rf"|not\b)(?P<verb>[a-z-]+)"
)
_LABELLED = re.compile(
    rf"(?i:\b(?:owners?|assignees?|assigned(?: to)?|responsible|who|lead|action(?: by| on"
    rf"| for)?)\b)\W{{1,3}}(?P<who>{NAMES})"
    r"(?= ?(?:[.,;:)\]|(–—-]|$| by | due | to ))"
)
_LEADING = re.compile(rf"(?:\[(?P<boxed>{NAMES})\]|\((?P<round>{NAMES})\)|(?P<who>{NAMES}){_ASIDE} ?(?::|[–—-] ))")
# "Hall Manager order the keys". Without the article it may be a thing: "Board review of fees".
_TOLD = re.compile(rf"(?P<who>(?:{_WORD} ){{0,3}}(?i:{_OFFICE}|{BODY})) (?P<verb>[a-z-]+) (?:an?|the)\b")
_TRAILING = re.compile(rf"(?:[(\[]|\s[–—-] ?|\. )(?P<who>{NAMES})(?:[,;] [^()]{{1,30}})?[)\]]?\.?\s*$")
_HANDLE = re.compile(r"(?<![\w.])@\w[\w-]{0,38}")
_OPENERS = """action actions item todo done note update ongoing complete completed open closed agreed resolved decision
    asap tbc tbd new next today tomorrow finally additionally pending urgent optional status due please meanwhile lastly
    ok yes okay going decided discussion proposal question summary outcome background context"""
_ALSO_NAMES = {"will", "may", "all", "april", "june"}
_NOT_A_NAME = {*FUNCTION_WORDS, *WEEKDAYS, *MONTH_NAMES, *_OPENERS.split()} - _ALSO_NAMES
# What people undertake, as opposed to what will merely happen. The model weighs every other verb.
TASKS = frozenset(
    """add advertise amend announce approach arrange ask assess book bring buy call chase check circulate
    clarify collect compile confirm consult contact convene coordinate create determine discuss distribute
    draft draw e-mail email enquire establish explore file finalise finalize find finish fix follow follow-
    up forward gather get help identify implement inform inspect introduce investigate invite liaise look
    meet notify obtain order organise organize pay phone pick ping post prepare present produce propose
    provide publish purchase put raise reach recruit remind renew reply report request research respond
    review revise ring schedule seek send set share sign sort speak start submit talk tell test thank update
    upload verify visit work write""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Undertaking:
    at: int
    who: str
    how: str
    verb: str

    @property
    def party(self) -> str:
        if self.who.lower() in ("we", "they", "someone", "somebody"):
            return "several"
        if is_a_body(self.who):
            return "body"
        if re.search(rf"\b{_OFFICE}$", self.who, re.I):
            return "office"
        return "thing" if self.who.lower().startswith("the ") else "name"


def is_a_body(who: str) -> bool:
    return bool(re.search(rf"\b{BODY}$", who, re.I) or re.fullmatch(r"[A-Z]{3,}|[Tt]he [A-Z]{2,}", who))


def undertakings(sentence: str) -> Iterator[Undertaking]:
    """Each "Ben will send", "the Clerk was asked to write" or "Jo to book"."""
    if not _HAS_A_MODAL.search(sentence):
        return
    for match in _ASKED.finditer(sentence):
        yield Undertaking(match.start("who"), match["who"], "asked to", match["verb"])
    if (goes_on := _GOES_ON.match(sentence)) and (who := _name(goes_on["who"])):
        yield Undertaking(goes_on.end("who") - len(who), who, "will", goes_on["verb"])
    for match in _UNDERTAKES.finditer(sentence):
        who, how = _name(match["who"], pronouns=True), "will" if match["short"] else match["how"]
        if who.lower().endswith("meeting") and "agreed" not in how:
            continue  # A meeting can agree to something, but "the meeting will start at three" is nobody's task.
        if how == "to" and who[:1].islower() and sentence.split()[0].lower() in TASKS:
            continue  # "Update minutes and notice board to show it" is an order, to nobody in particular.
        before = sentence[: match.end("who") - len(who)].rstrip()
        opens_a_clause = not before or re.search(r"(?:[:;,.(–—-]|\b(?:and|that|(?i:agreed|resolved|action)))$", before)
        if match["verb"] in ("like", "prefer", "love"):
            continue
        if how in ("to", "was to") and (not opens_a_clause or who.lower() in _PRONOUNS - {"someone", "somebody"}):
            continue
        if how == "to" and match["verb"].endswith("s") and not match["verb"].endswith(("ss", "us")):
            continue  # "Letters to residents"
        is_reported = match["said"] or re.search(r"\b(?:agreed|resolved|decided|said|noted|indicated)\b", before, re.I)
        if how == "would" and not (is_reported or (match["verb"] in TASKS and who.lower() not in ("i", "we"))):
            continue
        if match["verb"] == "be" and not sentence.startswith(" responsible", match.end()):
            continue
        is_an_object = re.search(
            r"\b(?:of(?: that)?|in|for|on|to|with|from|by|at|about|an?|this|new|the)$", before, re.I
        )
        if who and not is_an_object and match["verb"] not in ("the", "a", "an", "not", "no", "never", "this", "our"):
            yield Undertaking(match.end("who") - len(who), who, how, match["verb"])


_PRONOUNS = {"i", "we", "he", "she", "they", "someone", "somebody"}


def owner_in(text: str, *, speaker: str = "", before: str = "") -> str:
    """Of words that are known to be an action. `before` is what the note says earlier, for "she will"."""
    if (match := _LABELLED.search(text)) and (name := _name(match["who"])):
        return name
    named = [_resolved(each.who, speaker, f"{before} {text[: each.at]}") for each in undertakings(text)]
    named = list(dict.fromkeys(filter(None, named)))
    if (match := _LEADING.match(text)) and (name := _name(match["who"] or match["boxed"] or match["round"])):
        # In "Roof: Ben will ring the builder", what leads is a title.
        is_a_title = (
            match["who"] and named and text[match.end() :].lower().split()[0] not in (*TASKS, "will", "to", "i")
        )
        if not is_a_title:
            return name
    if named:
        return " and ".join(named[:3])
    if (match := _TOLD.match(text)) and match["verb"] in TASKS and text.split()[0].lower() not in TASKS:
        return _name(match["who"])
    if match := _HANDLE.search(text):
        return match[0]
    return _name(match["who"]) if (match := _TRAILING.search(text[-90:])) else ""


def may_be_a_thing(owner: str) -> bool:
    """An office, a body, initials, a handle or several names are surely somebody."""
    is_sure = re.search(rf"(?i:\b(?:{_OFFICE}|{BODY})\b)|^(?:[Tt]he )?[A-Z]\w?[A-Z]+$|@|,| and | [&+] ", owner)
    return bool(owner) and not is_sure


def is_a_name(text: str) -> bool:
    return bool(re.fullmatch(NAMES, text)) and _name(text) == text and len(text.split()) <= 3


def _resolved(who: str, speaker: str, before: str) -> str:
    if who == "I":
        return speaker
    if who.lower() in ("he", "she"):
        acted = re.findall(rf"({NAMES}) (?:[a-z]+ed|said|has|is|will|met|spoke|gave|had|was)\b", before[-300:])
        return next(filter(None, map(_name, reversed(acted))), "")
    return "" if who.lower() in _PRONOUNS else who


def _name(words: str, *, pronouns: bool = False) -> str:
    """Without the capitalised words that only open its sentence, as in "On Friday, Ben"."""
    if words.lower() in _PRONOUNS:
        return words if pronouns else ""
    found = list(re.finditer(r"[^\s,]+", words))
    kept = 0
    for at, word in enumerate(found):
        plain = word[0].lower()
        is_initials = len(plain) in (2, 3) and word[0].isupper() and plain not in ("tbc", "tbd", "ok", "ai")
        if plain in _NOT_A_NAME and not is_initials and plain not in ("the", "and") and word[0] != "I":
            kept = at + 1
    rest = words[found[kept].start() :].removeprefix("and ") if kept < len(found) else ""
    is_a_verb = rest.lower() in TASKS or rest.lower() == "the" or re.search(r"\d", rest.partition("@")[0])
    return "" if is_a_verb or rest.endswith(("'s", "’s")) else rest
