"""Whether a note answers a question at all. Ranking cannot say: something always comes first."""

import math
import re
from collections.abc import Sequence

from loomworks.language.dates import without_dates
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import content_terms
from rooms.memory.search.index import Index, View
from rooms.memory.search.query import Query
from rooms.memory.search.ranking import Ranked

# The more notes there are, the better the best of them matches by chance.
LEAST_EVIDENCE, PER_TENFOLD, HIGHEST_BAR = 0.42, 0.16, 0.85
UNKNOWN_NAME_PENALTY = 0.35
NEARLY_EVERY_WORD, ENOUGH_WORDS, ENOUGH_UNFAMILIAR_WORDS = 0.8, 0.3, 0.12
_CAPITALISED = re.compile(r"(?<=\s)[^\W\d_]\w+")


def evidence(ranked: Ranked) -> float:
    return ranked.cosine + ranked.match + 0.3 * ranked.coverage


def judge(index: Index, view: View, query: Query, ranking: Sequence[Ranked], *, project_name: str = "") -> list[bool]:
    unknown = _share_of_unknown_names(index, view, query, project_name)
    bar = min(LEAST_EVIDENCE + PER_TENFOLD * math.log10(max(view.count, 4)), HIGHEST_BAR)

    def convinces(ranked: Ranked) -> bool:
        if query.unfamiliar > 0.5:
            return ranked.coverage >= ENOUGH_UNFAMILIAR_WORDS
        if not ranked.embedded:
            return ranked.coverage >= ENOUGH_WORDS + UNKNOWN_NAME_PENALTY * unknown
        return ranked.coverage >= NEARLY_EVERY_WORD or evidence(ranked) >= bar + UNKNOWN_NAME_PENALTY * unknown

    verdicts = list(map(convinces, ranking))
    # "Yes, on Friday" says little alone. It is relevant when it outranks, or answers, a note that is.
    first = verdicts.index(True) if any(verdicts) else 0
    convincing = {ranked.key for ranked, verdict in zip(ranking, verdicts, strict=True) if verdict}
    return [verdicts[at] or at < first or ranked.replies_to in convincing for at, ranked in enumerate(ranking)]


def _share_of_unknown_names(index: Index, view: View, query: Query, project_name: str) -> float:
    """A question about people and places that no note mentions is probably meant for another project."""
    text = without_dates(query.text)
    words = [word for start, end in sentence_spans(text) for word in _CAPITALISED.findall(text[start:end].strip())]
    names = content_terms(" ".join(word for word in words if word[0].isupper()))
    names = [name for name in names if name not in content_terms(project_name)]
    return sum(not len(index.occurrences(name, view)[0]) for name in names) / max(len(names), 1)
