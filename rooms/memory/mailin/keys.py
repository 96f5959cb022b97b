"""The secret part of an address. It is in lower case, because mail servers and people change an address's case."""

import base64
import re
import secrets
from collections.abc import Collection

# Gmail marks the places at which a long word may be broken.
KEY_IN_TEXT = re.compile(r"(?=((?:l(?:<wbr/?>)?w)(?:(?:<wbr/?>)?[a-z2-7]){24}))", re.IGNORECASE | re.ASCII)
HIDDEN = "hidden"


def new_key() -> str:
    return "lw" + base64.b32encode(secrets.token_bytes(15)).decode().lower()


def keys_in(text: str) -> set[str]:
    return {_plain(written) for written in KEY_IN_TEXT.findall(text)}


def without_keys(text: str, keys: Collection[str]) -> str:
    for written in set(KEY_IN_TEXT.findall(text)):
        if _plain(written) in keys:
            text = text.replace(written, HIDDEN)
    return text


def _plain(written: str) -> str:
    return re.sub(r"<[^>]*>", "", written).lower()
