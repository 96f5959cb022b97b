"""Reads "check this against the record: …"."""

from companion.language.phrasing import POLITE_QUESTION, pattern, without_opening

_RECORD = r"(?:against|with) (?:the |our |my )?(?:project's |saved )?(?:record|notes|memory|minutes)"
_THIS = r"(?:this|these|that|the following|my|the)(?: (?:text|draft|sentences?|paragraph|announcement|report|email))?"
_REQUEST = pattern(
    rf"(?:(?:(?:fact[-\s]?)?check|verify|compare)(?: {_THIS})? {_RECORD}|(?:fact[-\s]?check)(?: {_THIS})?"
    rf"|(?:check|verify) this(?: text| draft)?(?=\s*[:\n]))(?:,? please)?(?:\s*[:?.,—–\n-]|\s*\Z)(?P<text>.*)"
)
_QUOTED = pattern(rf"(?:check|verify) [\"“](?P<text>.+)[\"”] {_RECORD}[.?]?")


def text_to_check(message: str) -> str | None:
    """Empty where the request brings no text, and None where it is no such request."""
    request = without_opening(message)
    if polite := POLITE_QUESTION.match(request):
        request = request[polite.end() :]
    found = _REQUEST.match(request) or _QUOTED.fullmatch(request)
    return found["text"].strip() if found else None
