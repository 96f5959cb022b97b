"""Import contracts keep the libraries in one place. This keeps hand-made copies from growing elsewhere."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RIVALS = {
    "a table of months": r"\bjan(?:uary)?\W+feb(?:ruary)?\W+mar",
    "a table of weekdays": r"\bmon(?:day)?\W+tue(?:s|sday)?\W+wed",
    "a table of number words": r"\bthree\W+four\W+five\W+six\b",
    "a list of stop words": r"\ba\W+about\W+(?:above|after|all)\b",
}


def strings_in(source):
    """Joined in order, so that a list of words reads like a pattern of them."""
    nodes = ast.walk(ast.parse(source))
    return " ".join(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))


def rivals_in(source):
    strings = strings_in(source)
    return [name for name, pattern in RIVALS.items() if re.search(pattern, strings, re.I)]


def test_the_tables_of_english_are_only_in_the_language_package():
    paths = [path for name in ("companion", "delegation", "rooms", "loomworks") for path in (ROOT / name).rglob("*.py")]
    written = [path for path in paths if path.parent.name != "migrations"]  # Django copies choices into those.
    outside = [path for path in written if path.parent != ROOT / "loomworks/language"]
    assert {str(path.relative_to(ROOT)): found for path in outside if (found := rivals_in(path.read_text()))} == {}


@pytest.mark.parametrize("source", ['M = ["January", "February", "March"]', 'D = r"(?:mon|tues|wednes)day"'])
def test_a_copy_is_noticed(source):
    assert rivals_in(source)
