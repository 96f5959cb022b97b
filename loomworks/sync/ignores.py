"""What git would ignore, and what a `.loomworksignore` file names in the same way."""

from dataclasses import dataclass, replace
from pathlib import Path

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.base import GitIgnorePatternError

from loomworks.sync.repositories import exclusion_files, ignores_case, repository_of

FILE_NAMES = (".gitignore", ".loomworksignore")


@dataclass(frozen=True)
class Ignores:
    rules: tuple[tuple[Path, GitIgnoreSpec], ...] = ()  # Each with the folder that it starts from, the innermost last.
    any_case: bool = False

    @classmethod
    def above(cls, folder: Path) -> "Ignores":
        """Those of the repository that the folder is in, unless they ignore the very folder that was asked for."""
        if (top := repository_of(folder)) is None:
            return cls()
        bare = cls(any_case=ignores_case(top))
        found, here = bare._with(top, *exclusion_files(top)), top
        for part in folder.relative_to(top).parts:
            found, here = found.within(here), here / part
            if found.match(here, is_folder=True):
                return bare
        return found

    def within(self, folder: Path) -> "Ignores":
        """Raises OSError if a file of rules cannot be read, since going on would send what it names."""
        return self._with(folder, *(folder / name for name in FILE_NAMES))

    def match(self, path: Path, *, is_folder: bool) -> bool:
        for start, spec in reversed(self.rules):
            name = self._cased(path.relative_to(start).as_posix())
            verdict = spec.check_file(f"{name}/" if is_folder else name).include
            if verdict is not None:
                return verdict
        return False

    def _with(self, start: Path, *files: Path) -> "Ignores":
        texts = (file.read_text("utf-8-sig", "surrogateescape") for file in files if file.is_file())
        lines = [self._cased(line) for text in texts for line in text.splitlines() if _is_pattern(line)]
        return replace(self, rules=(*self.rules, (start, GitIgnoreSpec.from_lines(lines)))) if lines else self

    def _cased(self, text: str) -> str:
        return text.lower() if self.any_case else text


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where the library refuses the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except GitIgnorePatternError:
        return False
    return True
