"""Words that ask for Your space. No such list is complete: what it misses is still held for its speaker alone."""

from companion.language.phrasing import pattern

ENDING_READ = 120
_KIND = r"(?:personal|private|confidential)"
_SPACE = rf"(?:my (?:own |{_KIND} )?(?:space|notes|memory)|your space|(?:the )?{_KIND} (?:space|notes))"
_FILE = r"(?:save|add|put|note|keep|hold|store|remember|jot|write|file|record|log)"
_THIS = r"(?: (?:this|that|it|a note|down)){0,2}"
_US = r"between (?:us|ourselves|you and (?:me|i)|the two of us)"
# Instructions, which mean the same wherever they stand.
_ORDERS = (
    rf"(?:{_FILE}{_THIS} (?:(?:to|in|into|for|under) {_SPACE}|privately|as (?:a )?{_KIND}(?: note)?)"
    rf"|keep{_THIS} (?:{_KIND}|secret|quiet|to yourself|(?:just )?{_US}|off the record|out of the project|for me only)"
    r"|(?:don't|do not) (?:tell (?:any(?:one|body)(?: else)?|the (?:team|others))"
    r"|share(?: this| that| it)?(?: with (?:any(?:one|body)|the team|the others))?(?=\s*(?:$|[^\w\s])))"
    rf"|(?:just|strictly) {_US}|between you and (?:me|i))"
)
# These are ordinary words too ("Private hire costs £40", "Between us we raised £300"), unless they are set apart.
_LABELS = (
    rf"(?:(?:(?:this|that|it)(?: is|'s) )?(?:strictly )?(?:{_KIND}|{_US}|off the record|(?:just|only) for me"
    r"|not for the (?:team|project))|privately|confidentially|in (?:private|confidence)|for (?:me|my eyes) only"
    rf"|(?:for |to |in )?{_SPACE}|about me)"
)
_BREAK = r"(?:\s*[:,;—–)\]]\s*| -+ |[.!] )"
_NOTE = (
    rf"(?:(?:(?:make|take|add|hold|save|write|jot down) )?(?:a |this )?{_KIND} note|note to (?:my)?self"
    r"|remember (?:this )?about me)"
)
OPENING = pattern(
    r"(?:(?:ok(?:ay)?|also|and|oh|hey|btw|please|just|companion),? ){0,3}"
    r"(?P<asked>(?:can|could|would) you (?:please )?)?[(\[]?(?:"
    rf"(?:{_ORDERS}|{_NOTE}|privately {_FILE})(?:,? please)?(?:{_BREAK}(?:but )?|[.!]?$| (?:that|saying|but) )"
    rf"|{_NOTE} |{_LABELS}{_BREAK})"
)
CLOSING = pattern(
    rf"(?:(?:[,;.!—–(\[]| -+| and| but)\s*(?:but |and |please )*{_ORDERS}"
    rf"|(?:[;.!—–(\[]|,(?! {_KIND})| -+ )\s*{_LABELS})(?:,? please)?[.!)\]]*$"
)
FILING = pattern(rf"(?:please )?{_FILE} (?:that )?")
FILED_IN_SPACE = pattern(rf" (?:(?:to|in|into) {_SPACE}|privately)(?:,? please)?[.!]*$")


def confided(message: str) -> str | None:
    """The message without the words that ask for privacy, or None if it has none. A question asks to hold nothing."""
    text = message.strip()
    opening, start = OPENING.match(text), max(0, len(text) - ENDING_READ)
    if opening and opening["asked"]:
        return text[opening.end() :].rstrip("?").rstrip()
    if text.endswith(("?", "？")) and not (opening and "note" in opening[0].casefold()):
        return None
    if opening:
        return text[opening.end() :]
    if closing := CLOSING.search(text, start):
        return text[: closing.start()].rstrip()
    filing, filed = FILING.match(text), FILED_IN_SPACE.search(text, start)
    return text[filing.end() : filed.start()] if filing and filed else None
