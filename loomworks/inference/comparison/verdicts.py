"""What goes into a comparison, and what comes out."""

from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Literal

Span = tuple[int, int]
Difference = Literal["number", "date", "name", "polarity", "detail"]


@dataclass(frozen=True)
class Excerpt:
    """A text, and where it stands. `said_on` is `2024-03-05`, `2024-03` or nothing."""

    text: str
    heading: tuple[str, ...] = ()
    source: str = ""
    said_on: str = ""
    is_row: bool = False


class Standard(Enum):
    """How sure it must be that two texts are about one thing. The less somebody asked, the surer."""

    CITED = "The statement's writer named this evidence. Only support is looked for."
    CHOSEN = "A person named this evidence."
    FOUND = "Search found this evidence, for a statement that somebody wants checked."
    UNASKED = "Nobody asked: it is one of many notes that came in together."
    RULE = "The evidence is a rule. Only a breach is looked for."


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    NEITHER = "neither"


class Obstacle(StrEnum):
    """Why the model could not be asked, so that "neither" means only that words and figures did not settle it."""

    NO_MODEL = "The comparing model is not available, so only the same words and figures could be matched."
    LANGUAGE = "The comparing model reads only English, so only the same words and figures could be matched."


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict = Verdict.NEITHER
    span: Span = (0, 0)  # The words of the evidence that settle it.
    difference: Difference | None = None
    strength: float = 0.0  # 1 where the words and figures alone settle it.
    reason: str = ""
    obstacle: Obstacle | None = None
    by_claude: bool = False

    @property
    def supports(self) -> bool:
        return self.verdict == Verdict.SUPPORTED

    @property
    def contradicts(self) -> bool:
        return self.verdict == Verdict.CONTRADICTED


NEITHER = Comparison()
