"""What the command prints. Results go to standard output, and faults and progress to standard error."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tqdm import tqdm

MOST_NAMED = 20


@dataclass
class Terminal:
    quiet: bool = False
    names_all: bool = False

    def say(self, line: str) -> None:
        if not self.quiet:
            tqdm.write(_printable(line), file=sys.stdout)
            sys.stdout.flush()

    def note(self, line: str) -> None:
        if not self.quiet:
            self.warn(line)

    def warn(self, line: str) -> None:
        tqdm.write(_printable(line), file=sys.stderr)

    def name(self, heading: str, paths: Sequence[str]) -> None:
        if not paths:
            return
        self.say(f"{heading}:")
        shown = paths if self.names_all else paths[:MOST_NAMED]
        for path in shown:
            self.say(f"  {path}")
        if more := len(paths) - len(shown):
            self.say(f"  and {more:,} more")

    def bar(self, label: str, total: int) -> Any:
        """Drawn only on a terminal."""
        return tqdm(desc=label, total=total, unit=" files", leave=False, delay=0.5, disable=self.quiet or None)


def _printable(line: str) -> str:
    """A file's name must not steer the terminal, or fail in a console that lacks its letters."""
    encoding = sys.stdout.encoding or "utf-8"
    return "".join(each if each.isprintable() else "?" for each in line).encode(encoding, "replace").decode(encoding)
