"""The words by which notes are grouped and groups are named."""

from functools import lru_cache

from loomworks.language import words


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return words.stem(words.fold(word))


def stems(text: str) -> list[str]:
    found = words.plain_words(words.without_links(text))
    return [stem(word) for word in found if word.casefold() not in words.FUNCTION_WORDS]


def capitalised(text: str) -> str:
    """Raises the first letter, unless the word is spelt like "iPhone" or "pH"."""
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first.islower() and "://" not in first else text
