"""What every reader gives back: a flat run of blocks in reading order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from rooms.memory.uploads.readers import limits

Kind = Literal["heading", "paragraph", "item", "row", "code", "quote"]


class UnreadableFile(Exception):
    """The message names the cause, in words meant for whoever uploaded the file."""


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str = ""
    level: int = 0  # A heading's rank (lower is higher), or an item's depth from 0.
    ordered: bool = False
    cells: list[tuple[str, str]] = field(default_factory=list)
    locator: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    heading: list[str]
    locator: str
    layout: dict[str, Any]
    normative_force: str


@dataclass
class Source:
    """A file being read, with the reader's two ways of talking back."""

    name: str
    data: bytes
    on_progress: Callable[[int, int], None] = lambda done, total: None
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False  # The caller's own callback raised, which is no fault of the file.

    def report_progress(self, done: int, total: int) -> None:
        self.interrupted = True
        self.on_progress(done, total)
        self.interrupted = False

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)


def check_nesting(depth: int) -> None:
    if depth > limits.NESTING:
        raise UnreadableFile(f"It is nested more than {limits.NESTING} levels deep.")


def with_link(label: str, address: str) -> str:
    """A link as plain text. An address that only works inside the original file is left out."""
    address = address.strip()
    shown = address.removeprefix("mailto:")
    if not address.lower().startswith(("http://", "https://", "mailto:")) or shown.rstrip("/") in label:
        return label
    return f"{label} ({shown})" if label.strip() else label
