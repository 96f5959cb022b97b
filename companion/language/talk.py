"""Small talk, and the short replies that steer the questions about a new project."""

from companion.language.phrasing import pattern, request_in

PLEASANTRIES = {
    "Hello.": pattern(r"(?:hello|hi|hey|hiya|good (?:morning|afternoon|evening)|morning|how are you)\b.{0,30}"),
    "You are welcome.": pattern(r"(?:\w+,? )?(?:thanks|thank you|cheers)\b.{0,30}"),
    "Goodbye for now.": pattern(r"(?:bye|goodbye|good night|see you)\b.{0,30}"),
    "All right.": pattern(r"(?:ok(?:ay)?|cool|great|nice|perfect|i see|no|never\s*mind)[.!]*"),
}
OUTSIDE_ACT = pattern(
    r"(?:e-?mail|mail|send|text|call|phone|ring|post|tweet|publish|share|book|schedule|order|pay|buy|print|fax|forward"
    r"|notify|ping|invite|message|reserve|transfer|deploy) \w"
)
ASKING = pattern(r"(?:wh(?:at|o|en|ere|y|ich)|how|is|are|do|does|did|can)\b")
SKIP = pattern(
    r"(?:skip(?: (?:it|this|that)(?: one| question)?)?|pass|next|none|n/a|no idea|(?:i )?don't know|not sure)"
)
STOP = pattern(
    r"(?:stop(?: asking)?|cancel|never\s*mind|skip (?:all|the rest)|no more questions|that's (?:all|enough)|done)"
)


def pleasantry_for(message: str) -> str:
    return next((reply for reply, said in PLEASANTRIES.items() if said.fullmatch(message.strip())), "")


def is_question(message: str) -> bool:
    return message.rstrip().endswith(("?", "？")) or bool(ASKING.match(message))


def asks_for_outside_act(message: str) -> bool:
    return bool(OUTSIDE_ACT.match(request_in(message)))


def says_skip(message: str) -> bool:
    return bool(SKIP.fullmatch(request_in(message)))


def says_stop(message: str) -> bool:
    return bool(STOP.fullmatch(request_in(message)))
