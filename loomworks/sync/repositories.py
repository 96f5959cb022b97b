"""What git's own files say of a folder. Git itself may be absent, and refuses a checkout that another user owns."""

import configparser
import os
import re
from contextlib import suppress
from pathlib import Path


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def remote_of(repository: Path) -> str:
    """As `host/owner/name`, whether it was cloned by SSH or with a CI job's token."""
    url = _setting(repository, 'remote "origin"', "url")
    return re.sub(r"^(\w+://)?([^/]*@)?|(\.git)?/*$", "", url).replace(":", "/").lower()


def exclusion_files(repository: Path) -> tuple[Path, Path]:
    """The person's own rules, and then this clone's."""
    personal = _setting(repository, "core", "excludesfile") or _personal_folder() / "ignore"
    return repository / Path(personal).expanduser(), repository / ".git" / "info" / "exclude"


def ignores_case(repository: Path) -> bool:
    return _setting(repository, "core", "ignorecase").lower() == "true"


def _personal_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git").expanduser()


def _setting(repository: Path, section: str, name: str) -> str:
    config = configparser.ConfigParser(strict=False, allow_no_value=True, interpolation=None)
    for file in (_personal_folder() / "config", Path("~/.gitconfig").expanduser(), repository / ".git" / "config"):
        with suppress(configparser.Error, UnicodeError, OSError):
            config.read_file(line.lstrip() for line in file.read_text("utf-8").splitlines())
    return (config.get(section, name, fallback="") or "").strip('"')
