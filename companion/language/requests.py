"""Cutting the details of a request from the raw message: a name, a setting, a filter, the words to look for."""

import re
from dataclasses import dataclass

from companion.language.phrasing import pattern, request_in, unquoted, without_opening
from loomworks.language.words import STOP_WORDS, without_ending

PROJECT_NAMES = [
    pattern(r"\b(?:called|named|titled|call it|name it):? (.+)"),
    pattern(r"\b(?:project|engagement|workspace)(?:\s*[:—–]| -| for| about| on) (?!me$|it$|them$|us$)(.+)"),
    pattern(r"\bproject ([\"“].+[\"”]|(?-i:[A-Z]).*)"),
]
# Another clause, and not the rest of "Smith, Jones and Co" or "St. Mary's".
AFTER_A_NAME = pattern(
    r"(?:[,;.]| [-–—]| and)(?: and| but| as)? (?:we|i|it|they|which|that|this|starting|beginning|due|because|so)\b|; "
    r"| (?:which|because|starting|that (?:starts|begins|will|we))\b"
)
SETTING_WORDS = [
    (key, pattern(source))
    for key, source in [
        ("companion_name", r"(?:call (?:yourself|you)|(?:re)?name (?:yourself|you)(?: to| as)?|go by) (.+)"),
        ("companion_name", r"(?:your|companion's) (?:new )?name (?:is(?: now)?|to|should be|will be) (.+)"),
        ("silence_seconds", r"([\w.]+)\s*(?:seconds?|secs?)\b"),
        ("silence_seconds", r"\b(?:silence|pause)\b.* to (\w+)"),
        ("time_zone", r"time\s*zone(?: to| is(?: now)?| as|:)? (?!now$)(.+)"),
        ("time_zone", r"\b(?:use|in|on|to) (?:the )?([\w/+-]+(?: \w+)?) time(?:\s*zone)?\b"),
        ("time_zone", r"\b(UTC|GMT|(?-i:[A-Z]\w+/[A-Z][\w/]+))"),
    ]
]
ABOUT_DICTATION = pattern(r"dictat|silence|pause|\bwait\b|\bspeak")
REPLY_LENGTHS = {
    "normal": pattern(r"\b(?:normal|default|medium|standard|usual)\b"),
    "short": pattern(
        r"\b(?:(?:too|so|less) (?:wordy|verbose|long|detail\w*)|(?<!too\s)(?:short|brief|concise|terse)\w*|talk less"
        r"|fewer words)\b"
    ),
    "detailed": pattern(r"\b(?:long\w*|detail\w*|full\w*|thorough|verbose|too (?:short|brief|terse))\b"),
}
FILTER_NAME = pattern(
    r"\b(?:called|named|name (?:it|this filter)|(?:it|this|filter|view|search|criteria) as) "
    r"([\"“].+?[\"”]|.+?)(?=$|[,:]| (?:for|with|where|that|which|showing|matching|containing|of|tagged)\b)"
)
FILTER_TAG = pattern(r"\b(?:tagged(?: with| as)?|tag) ([\"“].+?[\"”]|#?[\w-]+)")
FILTER_TEXT = pattern(r"\b(?:containing|matching|mentioning|contains?|with the (?:word|text)) ([\"“].+?[\"”]|[\w-]+)")
FILTER_DAYS = pattern(r"\b(?:last|past) (\d{1,4}) days\b")
PERIODS = {r"\btoday\b": 1, r"\bmonth\b": 30, r"\b(?:week|recent\w*|lately)\b": 7}
DESIGNATIONS = {"operator": r"\boperat(?:or|e)\b", "contributor": r"\bcontribut", "domain_expert": r"\bexpert\b"}
NEEDS_ME = pattern(r"\b(?:needs?|needing) (?:me|my)\b|\bwaiting (?:on|for) me\b")
FILE_TALK = pattern(
    r"\b(?:find|search|look(?:ing)?|locate|show|list|pull|dig|get|give|upload(?:s|ed)?|import(?:ed)?|files?|documents?"
    r"|attachments?|original|source|called|named|mentions?|talks?|project|please|yesterday|last week)\b"
)
PERSONAL_TALK = pattern(
    r"\b(?:show|list|read|back|tell|give|remind|recall|personal|private|notes?|facts?|details|space|memory|saved|stored"
    r"|hold|many|self|please)\b"
)
ALL_ABOUT_ME = pattern(r"\b(?:(?:about|on) (?:me|myself)\b(?! and)|what(?:'s| is) in (?:my|your) space(?! about))")
PERMISSIONS = pattern(r"\b(?:permissions?|grants?|allowed you|authori[sz]ed you)\b")
# With the words of asking, which say nothing of what is asked about. Will may be a person.
SMALL_WORDS = (STOP_WORDS - {"will"}) | frozenset(
    """anyone anything everything got i'm know m myself out remember s said thing things through told up what's
    where's""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class FilterWords:
    name: str
    text: str
    tag: str
    designation: str
    needs_me: bool
    active_within_days: int | None


def project_name(message: str) -> str:
    request = request_in(message)
    found = next(filter(None, (form.search(request) for form in PROJECT_NAMES)), None)
    if found is None:
        return ""
    quoted = re.match(r"[\"“]([^\"“”]+)[\"”]", found[1])
    name = quoted[1].strip() if quoted else unquoted(AFTER_A_NAME.split(found[1])[0])
    if quoted or found.re is PROJECT_NAMES[0]:
        return name
    name = re.sub(r"^(?:the|our|my|an?) ", "", name)
    return name[:1].upper() + name[1:]


def setting_change(message: str) -> tuple[str, str] | None:
    """A setting's key, and the words that give its value."""
    request = pattern(r" (?:from now on|instead|going forward)$").sub("", request_in(message))
    for key, form in SETTING_WORDS:
        if found := form.search(request):
            return key, unquoted(found[1])
    if ABOUT_DICTATION.search(request):
        return "silence_seconds", ""
    return next((("reply_length", length) for length, words in REPLY_LENGTHS.items() if words.search(request)), None)


def filter_words(message: str) -> FilterWords:
    request = request_in(message)
    name, tag, text = (_first(form, request) for form in (FILTER_NAME, FILTER_TAG, FILTER_TEXT))
    rest = FILTER_TEXT.sub(" ", FILTER_TAG.sub(" ", FILTER_NAME.sub(" ", request)))
    period = next((days for words, days in PERIODS.items() if re.search(words, rest, re.I)), None)
    return FilterWords(
        name=name,
        text=text,
        tag=tag.lstrip("#"),
        designation=next((key for key, words in DESIGNATIONS.items() if re.search(words, rest, re.I)), ""),
        needs_me=bool(NEEDS_ME.search(rest)),
        active_within_days=int(_first(FILTER_DAYS, rest) or 0) or period,
    )


def file_query(message: str) -> str:
    """What a request for files is about. Empty when it asks for all of them."""
    return " ".join(subject_words(FILE_TALK.sub(" ", without_opening(message))))


def personal_topic(message: str) -> str:
    """Empty for "what do you know about me?"."""
    if ALL_ABOUT_ME.search(message):
        return ""
    return " ".join(subject_words(PERSONAL_TALK.sub(" ", message)))


def names_permissions(message: str) -> bool:
    return bool(PERMISSIONS.search(message))


def shared_words(one: str, other: str) -> int:
    first, second = (set(map(without_ending, re.findall(r"\w+", text.casefold()))) for text in (one, other))
    return len(first & second)


def subject_words(text: str) -> list[str]:
    words = re.findall(r"\w+(?:[.'-]\w+)*", text.replace("’", "'"))
    return [word for word in words if word.casefold() not in SMALL_WORDS]


def _first(form: re.Pattern[str], text: str) -> str:
    found = form.search(text)
    return unquoted(found[1]) if found else ""
