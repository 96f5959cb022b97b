"""Writes the question that a heading or a statement answers. English only; other text gets the plain form."""

import re

from loomworks.language.dates import ENGLISH_MONTH
from loomworks.language.obligation import force_of
from loomworks.language.words import FUNCTION_WORDS
from rooms.manifestation.organising.labels import ASSORTED
from rooms.manifestation.organising.material import Group, owner_of
from rooms.shaping.composing.statements import SUMMARY_HEADING

# Nouns that ask for an owner: "the powers of the council".
_OF_SOMETHING = re.compile(
    r"(?:role|purpose|power|mandate|composition|term|scope|history|responsibilit(?:y|ie)|goal|aim|objective|cost|"
    r"structure|prerogative|dut(?:y|ie)|benefit|feature|limit|limitation|budget|schedule|status|requirement|risk)s?",
    re.I,
)
_NAME = r"(?P<who>[A-Z][a-z]+(?: [A-Z][a-z]+)?)"
_THING = r"(?:The |Our )?(?P<thing>[A-Za-z][\w-]*(?: [\w-]+){0,3}?)"
_BE = r"(?P<be>is|are)"
_WHEN = rf"(?:on |in |at |by )?(?:the )?(?:(?:\d\d?(?:st|nd|rd|th)? )?{ENGLISH_MONTH}|\d{{4}}-\d\d|[A-Z][a-z]+day)"
# The first pattern that fits a statement gives its question.
_PATTERNS = {
    rf"{_NAME} (?P<be>is|was) (?P<what>\w+ing [^,.]{{3,50}}?) (?:because|due to) ": "Why {be} {who} {what}?",
    rf"{_NAME}['’]s (?P<what>[a-z]+(?: [a-z]+){{0,2}}) {_BE} (?!\w+(?:ing|ed)\b|[oi]n )": "What {be} {who}’s {what}?",
    rf"{_NAME} is (?P<what>looking for|working on|preparing for|planning) ": "What is {who} {what}?",
    rf"{_NAME} is responsible for ": "What is {who} responsible for?",
    rf"{_NAME} (?:plan|want|hope|aim|intend)s to ": "What is {who} planning?",
    rf"{_NAME} (?P<verb>prefer|need|own|recommend)s ": "What does {who} {verb}?",
    rf"{_NAME} (?P<what>(?:leads|approves|manages|maintains|handles) [\w -]{{3,40}})\.?$": "Who {what}?",
    rf"{_NAME} (?:recently )?(?:visited|has been to|travell?ed to|took a \w* ?trip to) ": "Where has {who} been?",
    r"We (?:decided|chose|agreed) (?P<what>to [^,.]{3,60}?) because ": "Why did we decide {what}?",
    r"We need \d+ (?P<what>[a-z]+s)\b": "How many {what} do we need?",
    r"We plan to ": "What is planned?",
    rf"{_THING} {_BE} (?P<what>due )?{_WHEN}": "When {be} {thing} {what}?",
    rf"{_THING} (?P<verb>run|start|open|close|end|begin)s (?:from |every )?(?:\d|{_WHEN})": "When does {thing} {verb}?",
    rf"{_THING} costs ": "How much does {thing} cost?",
    rf"{_THING} {_BE} [\d,.]+ \w+ (?P<what>wide|long|high|tall|deep|old)\b": "How {what} {be} {thing}?",
    rf"{_THING} {_BE} (?:at|behind|beside|near|next to) the ": "Where {be} {thing}?",
    rf"{_THING} {_BE} (?:[$€£]?\d|[A-Z][\w-]*(?: [A-Z]\w*)*\.?$)": "What {be} {thing}?",
    r"(?P<group>[A-Z][a-z]+s) (?:must|should|may) ": "What are the rules for {group}?",
}
_STATEMENTS = {re.compile(pattern): question for pattern, question in _PATTERNS.items()}
# "Electing the council" asks how the council is elected. Only verbs whose participle is their stem and "ed".
_ACT = re.compile(
    r"(?P<verb>\w+(?:ct|ur|at|iz|is|ov|ag|ang|ort|all|ess|est|ish|iew|oint)(?<!\beat)(?<!\bris)|add|amend|clos|hir)ing "
    r"(?P<what>(?:the|this|an?) \w+(?: \w+)?|(?:\w+ ){0,2}\w+[^su]s)"
)
_OF_A_PERSON = {
    ASSORTED: "What else should I know about {who}?",
    "health and fitness": "How does {who} keep well?",
    "travel": "Where does {who} travel?",
    "the outdoors": "What does {who} do outdoors?",
    "pets": "What pets does {who} have?",
    "food and cooking": "What does {who} cook and eat?",
    "books and writing": "What does {who} read or write?",
    "hobbies": "What does {who} do for pleasure?",
    "community and volunteering": "What does {who} do in the community?",
    "encouragement and support": "How does {who} give and get support?",
    "goals and motivation": "What motivates {who}?",
    "work and career": "What does {who} do for work?",
}
_OF_A_PROJECT = {
    "general": "What else should I know?",
    "risks": "What could go wrong?",
    "rules": "What rules apply?",
    "money": "What about costs and funding?",
    "people": "Who is involved?",
    "schedule": "What are the key dates?",
    "places and travel": "Where is it, and how do I get there?",
    "suppliers and equipment": "What is being supplied, and by whom?",
    "technology": "What technology is used?",
    "publicity": "How is it publicised?",
}


def in_sentence(label: str, names: frozenset[str]) -> str:
    """A heading as it would be written in mid-sentence."""
    label = re.sub(r"^\d+(?:\.\d+)*\.? ", "", label).rstrip(":.")
    return " ".join(
        word.lower() if (word.istitle() or word[1:].islower()) and word not in names else word for word in label.split()
    )


def _be(subject: str) -> str:
    return "are" if re.search(r"[^su]s$", subject.split(" of ")[0]) else "is"


def about_group(group: Group, names: frozenset[str]) -> str:
    if group.label.endswith(("?", "？")):
        return group.label
    if SUMMARY_HEADING.match(group.label):
        return "What is this about?"
    topic = in_sentence(group.label, names)
    be = _be(topic)
    parent = in_sentence(group.parents[-1], names) if group.parents else ""
    if _OF_SOMETHING.fullmatch(topic):
        return f"What {be} the {topic}" + (f" of {parent}?" if parent.startswith("the ") else "?")
    if re.match(r"(?:history|purpose|role|scope|list) of |current ", topic):
        return f"What {be} the {topic}?"
    if re.match(r"(?:how|what|why|when|where|who) ", topic):
        return f"{group.label.rstrip(':.')}?"
    if (act := _ACT.fullmatch(topic)) and " and " not in topic:
        return f"How {_be(act['what'])} {act['what']} {act['verb']}ed?"
    if re.match(r"\w+ing (?:the|this|a|an|\w+ \w+)\b", topic) and " and " not in topic:
        return f"How does {topic} work?"
    text = " ".join(note.text for note in group.notes[:20])
    if re.search(rf"\b(?:a|an) {re.escape(topic)}\b", text):
        return f"How does {'an' if topic[0] in 'aeiou' else 'a'} {topic} work?"
    if (f"the {topic}" in text.lower() or " of th" in topic or not group.notes[0].heading) and not topic.startswith(
        "the "
    ):
        topic = f"the {topic}"
    if group.notes[0].heading and force_of(text.rstrip("?")) != "informative":
        return f"What are the rules on {topic}?"
    return f"What should I know about {topic}?"


def about_topic(group: Group, names: frozenset[str]) -> str:
    """For a cluster of loose facts."""
    owner = owner_of(group)
    topic = in_sentence(group.label.removeprefix(f"{owner}: "), names)
    if group.label.endswith("?"):
        return group.label
    if not owner:
        return _OF_A_PROJECT.get(topic) or f"What should I know about {_with_article(topic, group)}?"
    if topic in _OF_A_PERSON:
        return _OF_A_PERSON[topic].format(who=owner)
    theirs = re.compile(rf"\b(?:his|her|their|{re.escape(owner)}['’]s) (?:\w+ )?{re.escape(topic)}\b")
    if any(theirs.search(note.text) for note in group.notes):
        return f"What should I know about {owner}’s {topic}?"
    return f"What should I know about {owner} and {_with_article(topic, group)}?"


def _with_article(topic: str, group: Group) -> str:
    definite = re.compile(rf"\b(?:the|an?) {re.escape(topic)}\b", re.I)
    counted = 4 * sum(bool(definite.search(note.text)) for note in group.notes) >= len(group.notes)
    return f"the {topic}" if counted and not topic.endswith("ing") else topic


def about_statement(text: str, names: frozenset[str]) -> str:
    for pattern, question in _STATEMENTS.items():
        if not (match := pattern.match(text)):
            continue
        parts = {name: value or "" for name, value in match.groupdict().items()}
        thing = parts.get("thing", "")
        if any(word.casefold() in FUNCTION_WORDS for word in (parts.get("who") or thing).split()):
            continue
        if thing and thing.split()[0] in names and not text.startswith("The "):
            continue
        # "Parking" and "insurance" take no article.
        bare = text.startswith(thing) and re.fullmatch(r"\w+(?:ing|ance|ity|ment)", thing)
        parts["thing"] = ("" if bare else "the ") + in_sentence(thing, names)
        parts["group"] = in_sentence(parts.get("group", ""), names)
        return question.format(**parts).replace(" ?", "?")
    return ""
