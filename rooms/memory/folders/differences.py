"""How a folder's listing differs from what the project has of it. Nothing here writes."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from loomworks.engagements.models import Engagement
from rooms.memory.folders.models import Folder, Presence, SyncedFile
from rooms.memory.folders.selectors import files_of

FEWEST_WITHHELD = 10  # With most of a folder missing, this many files suggest a drive that is not all there.


@dataclass(frozen=True)
class Listed:
    path: str
    sha256: str
    size: int


@dataclass(frozen=True)
class Listing:
    name: str
    place: str  # Stands for this copy of the folder: a git remote, or a machine and a path.
    files: Sequence[Listed]
    left_out: Sequence[dict[str, str]] = ()  # Files and folders that are there, but were not read.
    named: bool = False  # The person chose the name, so it alone says which folder this is.
    allow_deletions: bool = False


@dataclass
class Differences:
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)
    renamed: list[tuple[SyncedFile, str]] = field(default_factory=list)
    copies_of_erased: list[tuple[SyncedFile, str]] = field(default_factory=list)
    missing: list[SyncedFile] = field(default_factory=list)
    withheld: list[SyncedFile] = field(default_factory=list)  # Too many are missing to believe.
    elsewhere: list[SyncedFile] = field(default_factory=list)  # Only other copies of the folder have had them.
    found: list[SyncedFile] = field(default_factory=list)
    unchanged: int = 0


def recognise(engagement: Engagement, listing: Listing) -> Folder | None:
    """By its name or its place. In a new place, by having mostly the same files, as a fresh copy does."""
    folders = list(Folder.objects.filter(engagement=engagement).order_by("-synced_at"))
    if listing.named:
        return next((folder for folder in folders if folder.name == listing.name), None)
    known = next((folder for folder in folders if listing.place in folder.places), None)
    return known or next((folder for folder in folders if _is_a_copy(folder, listing)), None)


def _is_a_copy(folder: Folder, listing: Listing) -> bool:
    stored = dict(folder.files.filter(presence=Presence.PRESENT).values_list("digest", "upload__checksum__body"))
    listed = {folder.digest_of(file.path): file.sha256 for file in listing.files}
    shared = stored.keys() & listed.keys()
    same = sum(stored[digest] == listed[digest] for digest in shared)
    return bool(same) and 2 * same >= len(shared) and 2 * len(shared) > max(len(stored), len(listed))


def differences(folder: Folder | None, listing: Listing) -> Differences:
    if folder is None:
        return Differences(new=[file.path for file in listing.files])
    found = Differences()
    stored = {file.digest: file for file in files_of(folder)}
    listed = {folder.digest_of(file.path): file for file in listing.files}
    unseen = {each["path"] for each in listing.left_out}
    absent = [file for digest, file in stored.items() if digest not in listed and not _is_among(file.path, unseen)]
    moves = _Moves([file for file in absent if _has_had(listing, file) or file.presence != Presence.PRESENT])
    erased: dict[str, SyncedFile] = {}
    unknown = []
    for digest, file in listed.items():
        known = stored.get(digest)
        is_arrival = known is None or (known.presence != Presence.PRESENT and not _is_itself(known, file))
        if is_arrival and (moved := moves.take(file)):
            found.renamed.append((moved, file.path))
            known = moved
        found.found += [known] if known else []
        if known is None:
            unknown.append(file)
        elif known.is_blocked:
            erased[file.sha256] = known
            found.erased.append(file.path)
        elif known.upload.checksum.body != file.sha256 or known.needs_sending:
            found.changed.append(file.path)
        else:
            found.unchanged += 1
    found.new = [file.path for file in unknown if file.sha256 not in erased]
    found.copies_of_erased = [(erased[file.sha256], file.path) for file in unknown if file.sha256 in erased]
    found.erased += [path for _, path in found.copies_of_erased]

    moved_ids = {file.id for file, _ in found.renamed}
    for gone in absent:
        if gone.id not in moved_ids and gone.presence in (Presence.PRESENT, Presence.MISSING):
            (found.missing if _has_had(listing, gone) else found.elsewhere).append(gone)
    present = sum(file.presence in (Presence.PRESENT, Presence.MISSING) for file in stored.values())
    is_most = len(found.missing) >= FEWEST_WITHHELD and 2 * len(found.missing) > present
    if (is_most or not listing.files) and not listing.allow_deletions:
        found.withheld, found.missing = found.missing, []
    return found


def _is_itself(known: SyncedFile, file: Listed) -> bool:
    return known.is_blocked or known.upload.checksum.body == file.sha256


def _has_had(listing: Listing, file: SyncedFile) -> bool:
    """A copy can have lost only what it has had. So two folders that were taken for one delete nothing."""
    return listing.place in file.places or listing.named or listing.allow_deletions


def _is_among(path: str, unseen: set[str]) -> bool:
    return path in unseen or any(str(folder) in unseen for folder in PurePosixPath(path).parents)


class _Moves:
    """The files that have left their paths. Each can turn up at one other."""

    def __init__(self, absent: list[SyncedFile]) -> None:
        self.by_content: dict[str, list[SyncedFile]] = defaultdict(list)
        self.erased = [file for file in absent if file.is_blocked]
        for file in absent:
            self.by_content[file.upload.checksum.body].append(file)

    def take(self, arrival: Listed) -> SyncedFile | None:
        def is_namesake(file: SyncedFile) -> bool:
            return posixpath.basename(file.path) == posixpath.basename(arrival.path)

        if same := self.by_content.get(arrival.sha256):
            same.remove(best := max(same, key=lambda file: (file.presence == Presence.PRESENT, is_namesake(file))))
            return best
        # An erased file's checksum is gone, since its words could be guessed from it.
        for file in self.erased:
            if file.upload.size == arrival.size or (is_namesake(file) and file.presence == Presence.PRESENT):
                self.erased.remove(file)
                return file
        return None
