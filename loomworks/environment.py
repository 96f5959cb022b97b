"""Reads the environment for `settings.py`."""

import json
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

SWITCH_WORDS = {"on": True, "1": True, "true": True, "yes": True, "off": False, "0": False, "false": False, "no": False}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def switch(name: str, *, default: bool) -> bool:
    word = text(name).lower()
    if word and word not in SWITCH_WORDS:
        raise ImproperlyConfigured(f"{name} must be on or off, not {word!r}.")
    return SWITCH_WORDS.get(word, default)


def choice(name: str, default: str, *others: str) -> str:
    word = text(name, default).lower()
    if word not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join((default, *others))}, not {word!r}.")
    return word


def number(name: str, default: int, *, least: int = 1) -> int:
    digits = text(name, str(default))
    if not digits.isdecimal() or int(digits) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number, at least {least}, not {digits!r}.")
    return int(digits)


def json_object(name: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(text(name, "{}")), dict):
            return value
    raise ImproperlyConfigured(f"{name} must be a JSON object.")


def address(name: str) -> SplitResult | None:
    if not text(name):
        return None
    parts = urlsplit(text(name))
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise ImproperlyConfigured(f"{name} must look like https://loomworks.example.org, with no path.")
    return parts


def email(name: str, default: str) -> str:
    if not re.fullmatch(r"[^@\s<>]+@[^@\s<>]+", value := text(name, default)):
        raise ImproperlyConfigured(f"{name} must be an email address, such as notes@example.org.")
    return value


def data_folder(default: Path) -> Path:
    folder = Path(text("LOOMWORKS_DATA", str(default))).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        for part in ("files", "queue"):
            (folder / part).mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"LOOMWORKS_DATA: cannot write to {folder}: {error.strerror}.") from error
    written = (folder, folder / "files", folder / "queue", *folder.glob("*.sqlite3*"))
    if locked := [path for path in written if path.exists() and not os.access(path, os.W_OK)]:
        raise ImproperlyConfigured(f"LOOMWORKS_DATA: cannot write to {locked[0]}. Check its owner and permissions.")
    return folder


def generated_secret(file: Path) -> str:
    if not file.exists():
        # Linking is atomic, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(64))
            draft.flush()
            os.link(draft.name, file)
    return file.read_text().strip()
