"""The English for a question that is all frame, such as "Wurde PEP 582 angenommen?", by meaning."""

from functools import lru_cache

import numpy as np

from loomworks.inference.local import Embedder, Vectors
from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers

THING, DAY = "X1", "2020"
FRAMES = (
    f"Was {THING} accepted?",
    f"Was {THING} rejected?",
    f"What is the status of {THING}?",
    f"What happened to {THING}?",
    f"What was decided about {THING}?",
    f"When was {THING} accepted?",
    f"When was {THING} rejected?",
    f"Why was {THING} rejected?",
    f"Who is responsible for {THING}?",
    f"What is the history of {THING}?",
    f"What happened in {DAY}?",
    f"What did I miss in {DAY}?",
    f"What did we decide in {DAY}?",
    "What happened at the last meeting?",
    "What did we decide at the last meeting?",
    "Which tasks are still open?",
    "Which tasks are overdue?",
    "What are my tasks?",
    "Which decisions have we made?",
    "List everything that we rejected.",
    "What are the risks?",
)
SAME_QUESTION = 0.85


def in_english(question: str, embedder: Embedder) -> str | None:
    codes = [(each.start, each.end, THING) for each in find_identifiers(question) if each.kind != "label"]
    slots = [*codes, *((each.start, each.end, DAY) for each in find_dates(question))]
    if len(slots) > 1:
        return None
    start, end, slot = slots[0] if slots else (0, 0, "")
    (vector,) = embedder.embed([question[:start] + slot + question[end:]])
    fits = [slot in frame if slot else THING not in frame and DAY not in frame for frame in FRAMES]
    cosines = _frame_vectors(embedder) @ vector * np.array(fits)
    frame = FRAMES[int(cosines.argmax())]
    if cosines.max() < SAME_QUESTION:
        return None
    return frame.replace(slot, question[start:end]) if slot else frame


@lru_cache(maxsize=1)
def _frame_vectors(embedder: Embedder) -> Vectors:
    return embedder.embed(FRAMES)
