"""Which language a text is in. A few words, names and figures are in none."""

import re
from functools import cache
from typing import TYPE_CHECKING

from loomworks.language.words import STOP_WORDS, without_links

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Among all that it knows, the model takes short English for Nigerian Pidgin or Scots.
LANGUAGES = "en de fr es it pt nl sv da pl cs fi hu ro tr id vi ru uk el ar he hi th zh ja ko".split()  # noqa: SIM905
SAMPLE = 1_000
SURE = 0.6
PROSE_WORDS = 3
_WORD = re.compile(r"[^\W\d_]+")
# Function words that English shares with its neighbours.
_ONLY_ENGLISH = {word for word in STOP_WORDS if len(word) > 2} - {
    "was",
    "also",
    "will",
    "all",
    "her",
    "had",
    "has",
    "for",
}


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None where there is too little to tell."""
    sample = without_links(text[:SAMPLE])
    words = _WORD.findall(sample)
    latin = _is_latin(words)
    # Most English is settled here, so that most processes never load the model.
    if latin and 6 * sum(word.lower() in _ONLY_ENGLISH for word in words) >= len(words) > 0:
        return "en"
    if latin and (len(words) < 2 or not any(word.islower() or word == words[0] for word in words[len(words) > 3 :])):
        return None
    language, confidence = _identifier().classify(" ".join(words))
    return str(language) if confidence >= SURE else None


def reads_as_english(text: str) -> bool:
    """Whether a model that knows only English may judge it. Doubt counts as English only in the Latin script."""
    return _is_latin(_WORD.findall(without_links(text[:SAMPLE]))) and language_of(text) in ("en", None)


def is_in_another_language(text: str) -> bool:
    """Surer than `not reads_as_english`: names, code and table rows are in no language, whatever they resemble."""
    words = _WORD.findall(without_links(text[:SAMPLE]))
    if not _is_latin(words):
        return True
    prose = [word for word in text[:SAMPLE].split() if word.strip(".,;:?!¿¡").isalpha()]
    if len(prose) < PROSE_WORDS or 2 * len(prose) < len(words) or 4 * sum(map(str.islower, prose)) < len(prose):
        return False
    return 20 * sum(word in _ONLY_ENGLISH for word in prose) < len(prose) and not reads_as_english(text)


def _is_latin(words: list[str]) -> bool:
    letters = "".join(words)
    return letters.isascii() or 5 * sum(letter > "\u024f" for letter in letters) < len(letters)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # noqa: PLC0415 (it brings in NumPy)

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LANGUAGES)
    return identifier
