"""A question about what somebody has to do, in whatever words: "what does Jay owe?"."""

from functools import lru_cache

from loomworks.inference import local
from loomworks.inference.local import Embedder, Vectors
from rooms.memory.answers.anchors import written_names
from rooms.memory.answers.questions import Form, Question, without_periods

SOMEBODY = "Sam"
STILL_TO_DO = (
    "What does Sam owe?",
    "What does Sam owe us?",
    "What is Sam working on?",
    "What is Sam doing?",
    "What is Sam responsible for?",
    "What is Sam in charge of?",
    "What is on Sam's list?",
    "What are Sam's jobs?",
    "What are we waiting on Sam for?",
    "What does Sam have outstanding?",
)
EVER_TAKEN_ON = (
    "What did Sam commit to?",
    "What did Sam promise?",
    "What did Sam sign up for?",
    "What did we ask Sam to do?",
    "What did Sam say he would do?",
    "What work has Sam been given?",
)
SAME_QUESTION = 0.85


def as_their_actions(question: Question) -> Question | None:
    text = question.timeless
    names = written_names(text) if question.form == Form.FACT and text.lower().startswith(("what", "which")) else []
    if len(names) != 1 or (embedder := local.embedder()) is None:
        return None
    (name,) = names
    if len(question.subject.split()) > len(name.split()) + 2:
        return None
    (vector,) = embedder.embed([without_periods(text, today=question.today).replace(name, SOMEBODY)])
    cosines = _examples(embedder) @ vector
    if cosines.max() < SAME_QUESTION:
        return None
    state = "open" if cosines.argmax() < len(STILL_TO_DO) else ""
    return Question(text, name, question.today, Form.REGISTER, days=question.days, kind="action", state=state)


@lru_cache(maxsize=1)
def _examples(embedder: Embedder) -> Vectors:
    return embedder.embed([*STILL_TO_DO, *EVER_TAKEN_ON])
