"""What a message's wording says about its intent, apart from its subject.

Sentence vectors know the topic, but a question and a statement about one topic lie close together. These features
carry the grammar: how the message opens, and its outline once the words of the subject are blanked out.
"""

import re
from itertools import pairwise

from companion.classifier.lexicon import ACTS, GRAMMAR, THINGS
from loomworks.language.words import without_ending

PROJECT_NAME = "PROJECT"

_QUESTION_WORDS = frozenset(["what", "who", "whom", "whose", "which", "when", "where", "why", "how"])
_AUXILIARIES = frozenset(
    ["is", "are", "was", "were", "do", "does", "did", "has", "have", "will", "can", "may", "must", "should"]
)
_SUBJECTS = frozenset(["the", "a", "an", "we", "they", "it", "you", "he", "she"])
_SPELLED_OUT = [
    (re.compile(pattern), words)
    for pattern, words in [
        (r"\bcan't\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\blet's\b", "lets"),
        (r"\b(what|who|where|when|how|it|that|there)'?s\b", r"\1 is"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"'s\b", ""),
        (r"\d+(?:[.,:]\d+)*", "0"),
    ]
]
_COURTESY = re.compile(
    r"^(?:(?:ok(?:ay)?|hey|hi|so|right|also|oh|um|well|please|just|now|btw)\b[,!]?\s+)*"
    r"(?:(?:can|could|would|will) you (?:please |just )?(?=\w))?"
)


def _stems(words: list[str]) -> list[str]:
    return list(map(without_ending, words))


def _by_stem(families: dict[str, str]) -> dict[str, str]:
    return {stem: family.upper() for family, words in families.items() for stem in _stems(words.split())}


_GRAMMAR = frozenset(_stems(GRAMMAR.split()))
_ACTS, _THINGS = _by_stem(ACTS), _by_stem(THINGS)


def features_of(message: str) -> dict[str, float]:
    words = _words(message)
    stems = _stems(words)
    kinds = [stem if stem in _GRAMMAR else _THINGS.get(stem) or _ACTS.get(stem, "_") for stem in stems]
    outline = [kind for before, kind in pairwise(["", *kinds]) if not kind == before == "_"]
    mood = _mood(words)
    act = mood if mood != "other" else _ACTS.get(stems[0], outline[0])
    things = {_THINGS[stem] for stem in stems if stem in _THINGS} or {"nothing"}
    speaker = "me" if {"i", "my", "me"} & set(words) else "you" if {"you", "your"} & set(words) else "other"

    found = {f"word {stem}": 1.0 for stem in stems}
    found |= {f"kind {kind}": 1.0 for kind in kinds if kind.isupper()}
    found |= {f"pair {a} {b}": 0.5 for a, b in pairwise(stems)}
    found |= {f"outline {a} {b}": 0.6 for a, b in pairwise(["^", *outline, "$"])}
    found |= {f"opens {' '.join(stems[:size])}": 0.8 for size in (1, 2)}
    found |= {f"opens like {' '.join(outline[:size])}": 0.8 for size in (1, 2, 3)}
    found |= {f"does {act} to {thing}": 1.5 for thing in things}
    found |= {f"mood {mood}": 2.0, f"mood {mood} {speaker}": 1.5}
    found[f"subject words {mood} {min(4, kinds.count('_'))}"] = 1.5
    return found


def _words(message: str) -> list[str]:
    text = message.replace(PROJECT_NAME, "projectname").casefold().replace("’", "'").replace("？", "?").strip()
    for pattern, spelled in _SPELLED_OUT:
        text = pattern.sub(spelled, text)
    bare = _COURTESY.sub("", text)
    asks_politely = "you" in text[: len(text) - len(bare)]
    return re.findall(r"[^\W_]+|[#?:,]", bare.rstrip("?") if asks_politely else bare) or [""]


def _mood(words: list[str]) -> str:
    opens_a_question = words[0] in _QUESTION_WORDS | _AUXILIARIES and words[1:2] != ["not"]
    # "When the alarm sounds, …" and "What they want is …" open like questions, but go on as statements.
    opens_a_clause = words[0] in _QUESTION_WORDS and ("," in words or not _SUBJECTS.isdisjoint(words[1:2]))
    if words[-1] == "?" or (opens_a_question and not opens_a_clause):
        return "question"
    if opens_a_clause:
        return "statement"
    if _stems(words[:1])[0] in _ACTS or words[0] in {"tell", "remind", "let", "lets"}:
        return "other"
    return "statement" if _AUXILIARIES.intersection(words[1:]) or words[0] in {"the", "our", "we"} else "other"
