"""Find files by name and by content."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q

from loomworks.engagements.models import Engagement
from loomworks.language.words import WORD, content_terms, terms
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import versions_in
from rooms.memory.uploads.models import ZIP, Upload
from rooms.memory.uploads.selectors import uploads_in

# Words of the request, not of the file: "find the document that I uploaded about…".
ASKING = frozenset(terms("find show list search look upload file document doc mention contain called named please"))
KINDS = {"excel": "spreadsheet workbook", "csv": "spreadsheet", "email": "mail", "transcript": "meeting"}
MOST_TERMS = 8
MOST_PASSAGES = 500


@dataclass(frozen=True)
class FoundFile:
    upload: Upload
    note: AssertionVersion | None = None  # The saved note that matches best. A held one is not yet a fact to quote.

    @property
    def passage(self) -> str:
        return self.note.content if self.note else ""


def find_files(*, engagement: Engagement, query: str, limit: int = 10) -> list[FoundFile]:
    """The newest version of each matching file, best first. A query that names nothing gives the newest files."""
    newest: dict[UUID | None, Upload] = {}
    for upload in uploads_in(engagement).exclude(file_name__salt="").exclude(format=ZIP):
        newest.setdefault(upload.source_id, upload)
    wanted = set([term for term in content_terms(query) if term not in ASKING][:MOST_TERMS])
    if not wanted:
        return [FoundFile(upload) for upload in newest.values()][:limit]
    in_content: dict[UUID | None, set[str]] = defaultdict(set)
    best: dict[UUID | None, tuple[int, AssertionVersion]] = {}
    for version in _passages_with(engagement, query, wanted):
        source, shared = version.assertion.source_id, wanted.intersection(terms(version.content))
        in_content[source] |= shared
        if version.state == State.COMMITTED and len(shared) > best.get(source, (0,))[0]:
            best[source] = (len(shared), version)
    ranked = []
    for source, upload in newest.items():
        described = f"{upload.name} {upload.source.name} {upload.format_label} {KINDS.get(upload.format, '')}"
        in_name = wanted.intersection(terms(described))
        if len(in_name | in_content[source]) * 2 >= len(wanted):
            found = FoundFile(upload, best[source][1] if source in best else None)
            ranked.append((2 * len(in_name) + len(in_content[source]), found))
    return [found for _, found in sorted(ranked, key=lambda pair: -pair[0])][:limit]


def _root(word: str) -> str:
    """What a word's other forms begin with: "polic" for "policies"."""
    stem = terms(word)[0].rstrip("i")
    return stem if len(stem) >= 4 and word.lower().startswith(stem) else word


def _passages_with(engagement: Engagement, query: str, wanted: set[str]) -> list[AssertionVersion]:
    """From the tables, because the search index holds no held notes, and a new file has nothing else."""
    words = [word[0] for word in WORD.finditer(query) if wanted.intersection(terms(word[0]))][:MOST_TERMS]
    tests = [Q(text__body__icontains=_root(word)) for word in words]
    if not tests:
        return []
    live = versions_in(engagement, State.HELD, State.COMMITTED).filter(assertion__source__isnull=False).order_by()
    with_all = list(live.filter(*tests)[:MOST_PASSAGES])
    return with_all + (list(live.filter(reduce(or_, tests))[:MOST_PASSAGES]) if len(tests) > 1 else [])
