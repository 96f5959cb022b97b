import re
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]


def test_every_guard_names_a_test_that_exists():
    named = re.findall(r"`([\w/]+\.py)::(\w+)`", (TESTS.parent / "docs/security.md").read_text("utf-8"))
    assert named
    assert [(file, test) for file, test in named if f"def {test}(" not in (TESTS / file).read_text("utf-8")] == []
