"""Small talk, and the short replies that steer the questions about a new project."""

from companion.language.phrasing import LONGEST_COMMAND, command_in, pattern, request_in, unquoted

PLEASANTRIES = {
    "Hello.": pattern(r"(?:hello|hi|hey|hiya|good (?:morning|afternoon|evening)|morning|how are you)\b.{0,30}"),
    "You are welcome.": pattern(r"(?:\w+,? )?(?:thanks|thank you|cheers)\b.{0,30}"),
    "Goodbye for now.": pattern(r"(?:bye|goodbye|good night|see you)\b.{0,30}"),
    "All right.": pattern(r"(?:ok(?:ay)?|cool|great|nice|perfect|i see|no|never\s*mind)[.!]*"),
}
GOES_ON_TO_ASK = pattern(r"\s(?:wh(?:o|en|ere|y|ich|at(?!'?s up))|how (?:much|many|long)|did|was|is the)\b")
OUTSIDE_ACT = pattern(
    r"(?:e-?mail|mail|send|text|call|phone|ring|post|tweet|publish|share|book|schedule|order|pay|buy|print|fax|forward"
    r"|notify|ping|invite|message|reserve|transfer|deploy) \w"
)
PERMITS = pattern(
    r"(?:you (?:have|'ve got) (?:my )?(?:permission|blessing|go-ahead)|you've got my permission"
    r"|permission (?:is )?granted"
    r"|i (?:give|grant) (?:you )?(?:my )?permission|i (?:allow|permit|authori[sz]e) (?:it|that|you)|allow (?:it|that)"
    r"|you(?:'re| are) allowed(?: to)?|you (?:can|may))(?: (?:to )?do (?:it|that|so)| for (?:it|that))?(?:, go ahead)?"
)
CORRECTS = pattern(
    r"(?:(?:sorry|oops|no|wait|actually)[,.!]? ){0,3}(?:i meant(?: to say)?|make that|that should (?:be|say|read)"
    r"|correction)"
    r"[,:]? (?P<new>.+?)(?:,? (?:not|instead of) (?P<old>\S+(?: \S+){0,2}?))?\.?"
)
SKIP = pattern(
    r"(?:skip(?: (?:it|this|that)(?: one| question)?)?|pass|next|none|n/a|no idea|(?:i )?don't know|not sure)"
)
STOP = pattern(
    r"(?:stop(?: asking)?|cancel|never\s*mind|skip (?:all|the rest)|no more questions|that's (?:all|enough)|done)"
)


def pleasantry_for(message: str) -> str:
    if GOES_ON_TO_ASK.search(message[:LONGEST_COMMAND]):
        return ""
    return next((reply for reply, said in PLEASANTRIES.items() if said.fullmatch(message.strip())), "")


def gives_permission(message: str) -> bool:
    """For whatever was just refused."""
    return bool(PERMITS.fullmatch(command_in(message)))


def correction_in(message: str) -> tuple[str, str] | None:
    """The new words of "Sorry, I meant £12,000", and the old ones if it gives them."""
    found = CORRECTS.fullmatch(message.strip()) if len(message) <= LONGEST_COMMAND and "?" not in message else None
    return (unquoted(found["new"]), found["old"] or "") if found else None


def asks_for_outside_act(message: str) -> bool:
    return bool(OUTSIDE_ACT.match(request_in(message)))


def says_skip(message: str) -> bool:
    return bool(SKIP.fullmatch(request_in(message)))


def says_stop(message: str) -> bool:
    return bool(STOP.fullmatch(request_in(message)))
