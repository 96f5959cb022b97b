"""Writes the question that a heading or a statement answers. English only; other text gets the plain form."""

import re

from rooms.manifestation.organising.dates import MONTH
from rooms.manifestation.organising.material import Group
from rooms.manifestation.organising.words import STOP_WORDS
from rooms.shaping.composing import cues

# Nouns that ask for an owner: "the powers of the council".
_OF_SOMETHING = re.compile(
    r"(?:role|purpose|power|mandate|composition|term|scope|history|responsibilit(?:y|ie)|goal|aim|objective|cost|"
    r"structure|prerogative|dut(?:y|ie)|benefit|feature|limit|limitation|budget|schedule|status|requirement|risk)s?",
    re.I,
)
_NAME = r"(?P<who>[A-Z][a-z]+(?: [A-Z][a-z]+)?)"
_THING = r"(?:The |Our )?(?P<thing>[A-Za-z][\w-]*(?: [\w-]+){0,3}?)"
_WHEN = rf"(?:on |in |at |by )?(?:the )?(?:{MONTH}|\d{{1,2}}(?:st|nd|rd|th)? {MONTH}|\d{{4}}-\d\d|[A-Z][a-z]+day)"
# The first pattern that fits a statement gives its question.
_STATEMENTS = tuple(
    (re.compile(pattern), question)
    for pattern, question in (
        (rf"{_NAME} (?P<be>is|was) (?P<what>\w+ing [^,.]{{3,50}}?) (?:because|due to) ", "Why {be} {who} {what}?"),
        (
            rf"{_NAME}['’]s (?P<what>[a-z]+(?: [a-z]+){{0,2}}) (?P<be>is|are) (?!\w+(?:ing|ed)\b|on |in )",
            "What {be} {who}’s {what}?",
        ),
        (
            rf"{_NAME} is (?P<what>looking for|working on|preparing for|planning) ",
            "What is {who} {what}?",
        ),
        (
            rf"{_NAME} is (?P<what>passionate about|interested in|responsible for|excited about) ",
            "What is {who} {what}?",
        ),
        (rf"{_NAME} (?P<verb>plan|want|hope|aim|intend)s to ", "What does {who} {verb} to do?"),
        (rf"{_NAME} (?P<verb>believe|value|enjoy|love|prefer|need|use|own|recommend)s ", "What does {who} {verb}?"),
        (rf"{_NAME} (?P<what>(?:leads|approves|manages|runs|maintains|handles) [\w -]{{3,40}})\.?$", "Who {what}?"),
        (
            rf"{_NAME} (?:recently )?(?:visited|has been to|travell?ed to|took a (?:\w+ )?trip to) ",
            "Where has {who} been?",
        ),
        (rf"{_THING} (?P<be>is|are) (?P<due>due )?{_WHEN}", "When {be} the {thing} {due}?"),
        (rf"{_THING} (?P<be>is|are) (?:[$€£]?\d|[A-Z][\w-]*(?: [A-Z]\w*)*\.?$)", "What {be} the {thing}?"),
    )
)


def in_sentence(label: str, names: frozenset[str]) -> str:
    """A heading as it would be written in mid-sentence."""
    label = re.sub(r"^\d+(?:\.\d+)*\.? ", "", label).rstrip(":.")
    return " ".join(word.lower() if word.istitle() and word not in names else word for word in label.split())


def about_group(group: Group, names: frozenset[str]) -> str:
    if group.label.endswith(("?", "？")):
        return group.label
    if cues.SUMMARY_HEADING.match(group.label):
        return "What is this about?"
    topic = in_sentence(group.label, names)
    be = "are" if re.search(r"[^su]s$", topic.split(" of ")[0]) else "is"
    parent = in_sentence(group.parents[-1], names) if group.parents else ""
    if _OF_SOMETHING.fullmatch(topic):
        return f"What {be} the {topic}" + (f" of {parent}?" if parent.startswith("the ") else "?")
    if re.match(r"(?:history|purpose|role|scope|list) of |current ", topic):
        return f"What {be} the {topic}?"
    if re.match(r"(?:how|what|why|when|where|who) ", topic):
        return f"{group.label.rstrip(':.')}?"
    if re.match(r"\w+ing (?:the|this|a|an|\w+ \w+)\b", topic) and " and " not in topic:
        return f"How does {topic} work?"
    text = " ".join(note.text for note in group.notes[:20])
    if re.search(rf"\b(?:a|an) {re.escape(topic)}\b", text):
        return f"How does {'an' if topic[0] in 'aeiou' else 'a'} {topic} work?"
    if (f"the {topic}" in text.lower() or " of th" in topic) and not topic.startswith("the "):
        topic = f"the {topic}"
    if group.notes[0].heading and cues.force_of(text.rstrip("?")) != "informative":
        return f"What are the rules on {topic}?"
    return f"What should I know about {topic}?"


def about_statement(text: str, names: frozenset[str]) -> str:
    for pattern, question in _STATEMENTS:
        if not (match := pattern.match(text)):
            continue
        parts = {name: value or "" for name, value in match.groupdict().items()}
        subject = (parts.get("who") or parts["thing"]).split()
        if any(word.casefold() in STOP_WORDS for word in subject) or ("thing" in parts and subject[0] in names):
            continue
        parts["thing"] = in_sentence(parts.get("thing", ""), names)
        return question.format(**parts).replace(" ?", "?")
    return ""
