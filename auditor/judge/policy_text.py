"""The rules of a policy, in words for the judge."""

import json

from auditor.definitions.policy import Rule, Signs

_PARTS = {
    "trigger": "triggered by",
    "lifted_by": "lifted by",
    "needs_first": "before each triggering call there must be",
    "require": "then required",
    "forbid": "then forbidden",
    "never": "forbidden at any time",
}


def rule_text(rule: Rule) -> str:
    parts = [f"{label}: {_signs_text(signs)}" for part, label in _PARTS.items() if (signs := getattr(rule, part))]
    return " ".join(f"{rule.name}: {rule.description} ({'; '.join(parts)})".split())


def _signs_text(signs: Signs) -> str:
    ways = [
        *(meaning.replace("_", " ") for meaning in signs.means),
        *(f"the words {json.dumps(words, ensure_ascii=False)}" for words in signs.says),
        *(f"a mention of {' '.join(sorted(stems))}" for stems in signs.mentions),
        *(f"a call of {name}" for name in signs.calls),
    ]
    return ", or ".join(ways) + (f", but no call of {' or '.join(signs.except_calls)}" if signs.except_calls else "")
