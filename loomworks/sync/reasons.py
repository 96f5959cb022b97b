from enum import Enum


class Reason(Enum):
    """Why a file in the folder was not sent. It is still there, so it does not count as deleted."""

    NO_ACCESS = "it could not be opened"
    TOO_LARGE = "over 25 MB: split it, or save it smaller"
    ONLINE_ONLY = "not on this computer: make it available offline"
    CONVERT = "it must be saved first as .docx, .xlsx, .pptx, .eml or .pdf"
    ZIP = "a zip: unpack it"
    UNSETTLED = "still being written: the next sync will take it"
    NAME = "its path is too long, or is another file's but for how an accent is stored"
    LINK = "a link, which is never followed"
    EMPTY = "empty"
    OTHER_KIND = "not a kind of document that is read"
