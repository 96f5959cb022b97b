"""What Obsidian and wikis add to Markdown, rewritten as the plain Markdown that they show."""

import re

# Code comes first, and stays as it is.
MARKS = re.compile(
    r"(?P<code>^ {0,3}(?P<fence>```|~~~).*?(?:^ {0,3}(?P=fence)|\Z)|`[^`\n]+`)"
    r"|(?<![\w%])%%.{0,20000}?%%"
    r"|(?P<embed>!)?\[\[(?P<target>[^\s\[\]|][^\[\]|\n]{0,300}?)(?:\\?\|(?P<label>[^\[\]\n]{0,300}))?\]\](?![(\[])"
    r"|(?<![\w=])==(?P<lit>[^\s=](?:[^=\n]{0,2000}[^\s=])?)==(?![\w=])"
    r"|(?<=> )\[!(?P<callout>[A-Za-z]{1,20})\][+-]?(?=\s)"
    r"|(?<=[.!?] )\^[a-z0-9-]{1,40}$|(?<= )\^[a-z0-9]{6}$",
    re.DOTALL | re.MULTILINE,
)
MEDIA = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|mp3|m4a|wav|mp4|webm|mov)$", re.IGNORECASE)


def plain_markdown(text: str) -> str:
    """With as many lines as before."""
    return MARKS.sub(_shown, text)


def _shown(mark: re.Match[str]) -> str:
    if mark["code"]:
        return mark[0]
    if mark["callout"]:
        return f"{mark['callout'].capitalize()}:"
    if mark["lit"]:
        return plain_markdown(mark["lit"])
    if not (target := mark["target"]):  # A comment, or a block's id.
        return "\n" * mark[0].count("\n")
    if mark["embed"] and MEDIA.search(target):
        return ""
    places = [place for place in target.split("#") if place and not place.startswith("^")]
    return mark["label"] or " › ".join(places)
