import re

from tests.support import ROOT


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, Python keeps part of a failed repeat, and reads "36," as a number. `(?>...)` is sound."""
    possessive_group = re.compile(r"(?:(?<!\\)\)|\{[A-Z_]+\})(?:[*+?]|\{[^ ]*\})\+")
    assert possessive_group.search(r"(?:,[0-9]+)*+")
    assert [
        path.name for path in (ROOT / "auditor").rglob("*.py") if possessive_group.search(path.read_text("utf-8"))
    ] == []
