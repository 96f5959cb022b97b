"""What git would ignore, and what a `.loomworksignore` file names in the same way."""

import os
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.base import GitIgnorePatternError

FILE_NAMES = (".gitignore", ".loomworksignore")


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


@dataclass(frozen=True)
class Ignores:
    rules: tuple[tuple[Path, GitIgnoreSpec], ...] = ()  # Each with the folder that it starts from, the innermost last.

    @classmethod
    def above(cls, folder: Path) -> "Ignores":
        """Those of the repository that the folder is in, unless they ignore the very folder that was asked for."""
        if (top := repository_of(folder)) is None:
            return cls()
        personal = Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser(), "git", "ignore")
        found, here = cls()._with(top, personal, top / ".git" / "info" / "exclude"), top
        for part in folder.relative_to(top).parts:
            found, here = found.within(here), here / part
            if found.match(here, is_folder=True):
                return cls()
        return found

    def within(self, folder: Path) -> "Ignores":
        """Raises OSError if a file of rules cannot be read, since going on would send what it names."""
        return self._with(folder, *(folder / name for name in FILE_NAMES))

    def match(self, path: Path, *, is_folder: bool) -> bool:
        for start, spec in reversed(self.rules):
            verdict = spec.check_file(path.relative_to(start).as_posix() + ("/" if is_folder else "")).include
            if verdict is not None:
                return verdict
        return False

    def _with(self, start: Path, *files: Path) -> "Ignores":
        texts = (file.read_text("utf-8-sig", "surrogateescape") for file in files if file.is_file())
        lines = [line for text in texts for line in text.splitlines() if _is_pattern(line)]
        return Ignores((*self.rules, (start, GitIgnoreSpec.from_lines(lines)))) if lines else self


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where the library refuses the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except GitIgnorePatternError:
        return False
    return True
