"""The right that each project route must ask for, from docs/teams.md and not from the routes' own declarations.

Reading takes READ and writing takes DECIDE, unless the route is named here. In a path, * stands for an id.
"""

import re

from loomworks.record.access import Right

OPERATORS_OWN = r"/(agents|credentials|invitations|export|export/archive)(/\*/revoke)?|.*/erase(/.*)?"
READS = {
    Right.WORK: [r"/shaping/new"],
    Right.MANAGE: [OPERATORS_OWN, r"/mail/address"],
    # A form takes the right that sending it takes.
    Right.DECIDE: [
        r"/notes/\*/move",
        r"/rendering/(kinds/.+|artifacts/\*/share)",
        r"/shaping/(types/.+|shapings/\*|drafts/\*/blocks/\*)",
    ],
    Right.ADD: [r"/import-memory", r"/notes/\*/edit"],
}
WRITES = {
    Right.MANAGE: [
        OPERATORS_OWN,
        r"/(brief|seed|members|settings)(/.+)?",
        r"/(archive|restore|rename)",
        r".*/letterhead(/.+)?",
        r"/mail/address/(renew|close)",
        r"/synced-files/\*/allow",
    ],
    Right.WORK: [
        r"/manifestations?(/.+)?",
        r"/(shapes|shaping/drafts)(/\*/(revise|render))?",
        r"/renders(/\*/redraft)?",
        r"/rendering/(artifacts/\*/redraft|drafts/\*/(edition|render))",
    ],
    Right.ADD: [
        r"/assertions(/batch|/conflicts|/\*/(revise|send|discard))?",
        r"/register/\*|/assertions/\*/day",  # An action's owner may close it, and a note's author may date it.
        r"/register/names|/names/claim",
        r"/memory/(add|check)",
        r"/entries/\*/change|/notes/\*/said-on",
        r"/notes/\*/(check|edit|send|dismiss)",
        r"/considerations(/new|/\*/(comments?|summarise|surface))?",
        r"/(uploads|uploads/text|drops|files/add|files/paste|imports|import-memory)",
        r"/folders/(compare|\*/(send|finish))",
        r"/(files|jobs)/\*/retry",
        r"/(files|uploads)/\*/hold-again",
    ],
    Right.READ: [r"/(shares|rendering/links)/\*/revoke", r"/(answers|ask|leave|tags)", r"/checks(/file|/\*/forget)?"],
}


def right_for(method, pattern):
    path = re.sub(r"<.*?>", "*", pattern.partition("<uuid:engagement_id>")[2])
    if pattern.startswith("projects/") and path == "/export":
        return Right.READ  # The page offers every member the notes as files. The API's route is the archive.
    named, otherwise = (READS, Right.READ) if method == "GET" else (WRITES, Right.DECIDE)
    return next((right for right, paths in named.items() if re.fullmatch("|".join(paths), path)), otherwise)
