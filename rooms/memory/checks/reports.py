"""What a check found, as every door shows it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict
from uuid import UUID

from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion, State
from rooms.memory.search.highlights import Piece, pieces
from rooms.memory.selectors import all_versions

Standing = Literal["supported", "contradicted", "not_in_record"]
LABELS = {"supported": "Supported", "contradicted": "Contradicted", "not_in_record": "Not in the record"}
NOT_CHECKED = "Not checked"
VERSIONS_PER_QUERY = 500


class Citation(TypedDict):
    version: str
    span: tuple[int, int]
    supports: bool


class Finding(TypedDict):
    """One sentence's result as it is stored: ids and offsets, and none of a note's words."""

    verdict: Standing
    citations: list[Citation]
    unchecked: str  # Why no verdict could be reached, or nothing.
    by_claude: bool


@dataclass(frozen=True)
class Ground:
    """A note that bears on a sentence, and the words of it that do."""

    version: AssertionVersion
    span: tuple[int, int]
    supports: bool

    @property
    def quotation(self) -> str:
        return self.version.content[self.span[0] : self.span[1]]

    @property
    def pieces(self) -> list[Piece]:
        """The quotation, marked, in a short note; alone, from a long one."""
        content = self.version.content
        return (
            pieces(content, [self.span]) if len(quoted := self.quotation) < len(content) <= 500 else pieces(quoted, [])
        )

    @property
    def stands(self) -> bool:
        return self.version.state == State.COMMITTED


@dataclass(frozen=True)
class Caution:
    code: Literal["internal", "corrected", "disputed", "unchecked"]
    detail: str


@dataclass(frozen=True)
class CheckedSentence:
    text: str
    verdict: Standing
    sources: list[Ground]
    unchecked: str = ""
    by_claude: bool = False

    @property
    def checked(self) -> bool:
        return not self.unchecked

    @property
    def label(self) -> str:
        return LABELS[self.verdict] if self.checked else NOT_CHECKED

    @property
    def warnings(self) -> list[Caution]:
        """From the notes as they are now, so that a stored check shows a later correction or marking."""
        found = [Caution("unchecked", self.unchecked)] if self.unchecked else []
        support = [each for each in self.sources if each.supports]
        standing = [each for each in support if each.stands]
        if support and not standing:
            found.append(
                Caution("corrected", f"Its only support, {_numbers(support)}, has since been {_fate(support)}.")
            )
        if support and all(each.version.assertion.is_internal for each in standing or support):
            found.append(Caution("internal", f"Its only support, {_numbers(standing or support)}, is internal."))
        if standing and any(each.stands and not each.supports for each in self.sources):
            found.append(Caution("disputed", "The notes disagree with each other about this."))
        return found


@dataclass(frozen=True)
class Report:
    """`id` is set when a job carries on, and `total` then counts the sentences still to come too."""

    sentences: list[CheckedSentence]
    total: int
    state: str = "done"
    id: UUID | None = None
    name: str = ""
    error: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def under_way(self) -> bool:
        return self.state in ("checking", "waiting")

    @property
    def summary(self) -> str:
        counts = Counter(each.label for each in self.sentences)
        said = [f"{counts[label]:,} {label.lower()}" for label in [*LABELS.values(), NOT_CHECKED] if counts[label]]
        return f"{', '.join(said)}." if said else ""


def with_notes(engagement: Engagement, texts: Sequence[str], findings: Sequence[Finding]) -> list[CheckedSentence]:
    """Joins findings to their sentences and notes. There may be more sentences than findings so far."""
    ids = list({citation["version"] for finding in findings for citation in finding["citations"]})
    versions = {
        str(version.id): version
        for start in range(0, len(ids), VERSIONS_PER_QUERY)
        for version in all_versions().filter(engagement=engagement, id__in=ids[start : start + VERSIONS_PER_QUERY])
    }
    return [
        CheckedSentence(
            text,
            finding["verdict"],
            [
                Ground(versions[each["version"]], (each["span"][0], each["span"][1]), each["supports"])
                for each in finding["citations"]
            ],
            finding["unchecked"],
            finding["by_claude"],
        )
        for text, finding in zip(texts, findings, strict=False)
    ]


def _numbers(grounds: Sequence[Ground]) -> str:
    return " and ".join(dict.fromkeys(f"#{each.version.display_number}" for each in grounds))


def _fate(grounds: Sequence[Ground]) -> str:
    return " or ".join(dict.fromkeys(str(State(each.version.state).label) for each in grounds))
