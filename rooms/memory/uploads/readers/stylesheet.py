"""The little of CSS that changes what a page says: hidden, struck out, raised, lowered, bold and shaded."""

import re
from collections import defaultdict

from rooms.memory.uploads.readers.packages import Element

COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.DOTALL)
PROPERTY = re.compile(
    r"(display|visibility|text-decoration|vertical-align|font-weight|background)(?:-line|-color)?\s*:\s*([^;!]*)"
)
# A tag, a class or an id, inside one other at most. Rules for states, such as :hover, never match.
SIMPLE = r"([a-z][a-z0-9]*)?(?:\.([\w-]+))?(?:#([\w-]+))?"
SELECTOR = re.compile(rf"(?:{SIMPLE}[\s>]+)?{SIMPLE}")

Selector = tuple[str | None, ...]


class Stylesheet:
    def __init__(self, root: Element) -> None:
        self.rules: dict[str, list[tuple[int, Selector, dict[str, str]]]] = defaultdict(list)
        css = COMMENT.sub("", " ".join(style.text or "" for style in root.iter("style")))
        depth, selectors = 0, ""
        for order, (text, brace) in enumerate(re.findall(r"([^{}]*)([{}])", f"{css}}}")):
            depth = max(depth + (1 if brace == "{" else -1), 0)
            if brace == "{":
                selectors = text.rpartition(";")[2] if depth == 1 else ""  # Those inside @media may not apply.
            elif properties := _properties(text):
                for selector in selectors.split(","):
                    if len(selector) < 200 and (parts := SELECTOR.fullmatch(selector.strip())):
                        self.rules[parts[6] or parts[5] or parts[4]].append((order, parts.groups(), properties))

    def of(self, element: Element) -> dict[str, str]:
        found: dict[str, str] = {}
        if self.rules:
            keys = [element.tag, element.get("id", ""), *element.get("class", "").split()]
            rules = [rule for key in keys for rule in self.rules.get(key, [])]
            for _, parts, properties in sorted(rules, key=lambda rule: (sum(map(bool, rule[1])), rule[0])):
                is_inside = not any(parts[:3]) or any(_matches(outer, parts[:3]) for outer in element.iterancestors())
                if is_inside and _matches(element, parts[3:]):
                    found |= properties
        return found | _properties(element.get("style", ""))


def _properties(text: str) -> dict[str, str]:
    return {name: value.strip() for name, value in PROPERTY.findall(text.lower())} if text else {}


def _matches(element: Element, parts: Selector) -> bool:
    tag, name, identifier = parts
    has_class = name is None or name in element.get("class", "").split()
    return has_class and tag in {None, element.tag} and identifier in {None, element.get("id")}
