"""Which model this server has, and how far its word is taken."""

from django.conf import settings

# The server checks what these produce against the notes. Any other purpose takes the model's word for something.
CHECKED_PURPOSES = frozenset({"answer", "draft", "organise", "review_brief", "shorter_facts"})


def is_own_model() -> bool:
    """Another model than Claude, on a server that the installation chose. An address alone may be a proxy's."""
    return bool(settings.ANTHROPIC_BASE_URL) and "claude" not in settings.WRITE_MODEL.lower()


def has_model() -> bool:
    return bool(settings.ANTHROPIC_API_KEY) or is_own_model()


def is_trusted() -> bool:
    """A small model gives a wrong verdict in perfect form, so nobody's own model judges until they say that it may."""
    return has_model() and (settings.TRUST_MODEL or not is_own_model())


def classifying_model() -> str:
    return settings.CLASSIFY_MODEL or (settings.WRITE_MODEL if is_own_model() else "claude-haiku-5-5")
