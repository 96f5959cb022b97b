"""Where a discussion stands: in the model's words if they pass the check, and otherwise in the speakers' own."""

from contextlib import suppress

from pydantic import BaseModel

from loomworks.accounts.models import Person
from loomworks.inference.comparison.statements import check_particulars
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model
from loomworks.language.sentences import sentence_spans
from loomworks.text import UNSTORABLE
from rooms.considerations.models import Comment, Consideration

SYSTEM = (
    "Summarise a team's discussion of one question for a person who must decide it. In at most four plain sentences, "
    "say what is at stake, who holds which view, and what is still unsettled. Use only names, numbers and dates that "
    "appear in the discussion. Do not recommend an outcome, and do not say that anything has been done."
)
COMMENTS_READ = 40
SHORTEST_SUMMARY = 20
LONGEST_SUMMARY = 1_500


class DiscussionSummary(BaseModel):
    summary: str


def summary_of(*, consideration: Consideration, comments: list[Comment], person: Person) -> tuple[str, bool]:
    """The summary, and whether the model wrote it."""
    parts = [("question", consideration.question.body)]
    parts += [("background", consideration.detail.body)] if consideration.detail else []
    parts += [("note", consideration.note.content)] if consideration.note else []
    parts += [("comment", f"{each.author_name}: {each.text.body[:2_000]}") for each in comments[-COMMENTS_READ:]]
    with suppress(ModelFailure):
        prompt = "\n".join(as_data(kind, text) for kind, text in parts)
        reply = ask_model(person=person, purpose="summarise", system=SYSTEM, prompt=prompt, schema=DiscussionSummary)
        written = reply.value.summary.strip()
        usable = SHORTEST_SUMMARY <= len(written) <= LONGEST_SUMMARY and not UNSTORABLE.search(written)
        if usable and not check_particulars(text=written, evidence="\n".join(text for _, text in parts)):
            return written, True
    return _in_their_words(consideration, comments), False


def _in_their_words(consideration: Consideration, comments: list[Comment]) -> str:
    latest = {comment.author_name: comment.text.body for comment in comments}
    lines = [_opening((consideration.detail or consideration.question).body)]
    lines += [f"{name} last said: “{_opening(text)}”" for name, text in latest.items()]
    return "\n".join(lines if comments else [*lines, "Nobody has commented."])


def _opening(text: str) -> str:
    end = max((end for _, end in sentence_spans(text) if end <= 300), default=300)
    return text[:end] + (" …" if text[end:].strip() else "")
