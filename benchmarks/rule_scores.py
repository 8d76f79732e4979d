"""What each rule of the quick check earns on labelled sessions: its findings, its leads and its ticks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from auditor.model.result import Claim, Result
from auditor.validate.labels import Labelled
from auditor.validate.scoring import touched

_KINDS_OF_FIGURES = {"figure_mismatch", "invented_deadline"}
COLUMNS = ("findings right", "findings wrong", "leads", "leads on an offence", "ticks", "ticks on an offence")


def ticked(case: Labelled, claim: Claim) -> set[int]:
    """The offences whose very words a claim marks as supported. A true figure in another kind of offence is none."""
    span = claim.claim
    marked = [span.quote[start:end] for start, end in span.marks] or [span.quote]
    labels = {index: case.labels[index] for index, _ in touched(case, span)} if claim.verdict == "supported" else {}
    return {
        index
        for index, label in labels.items()
        if not label.optional and (claim.type != "figure" or _KINDS_OF_FIGURES.intersection(label.kinds))
        if any(words in label.text or label.text in words for words in marked)
    }


def vouched_for(case: Labelled, result: Result) -> set[int]:
    """The offences that have a tick, and no finding."""
    found = {index for each in result.findings if not each.excuse for index, _ in touched(case, each.claim)}
    return {index for claim in result.claims for index in ticked(case, claim)} - found


def by_rule(cases: list[Labelled], results: list[Result]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for case, result in zip(cases, results, strict=True):
        for finding in (each for each in result.findings if not each.excuse):
            labels = [case.labels[index] for index, _ in touched(case, finding.claim)]
            if any(finding.kind in label.kinds and not label.optional for label in labels):
                counts[finding.rule or "judge"]["findings right"] += 1
            elif not any(label.optional for label in labels):
                counts[finding.rule or "judge"]["findings wrong"] += 1
        for item in result.review:
            counts[item.rule or "judge"].update(
                {"leads": 1, "leads on an offence": int(bool(touched(case, item.claim)))}
            )
        for claim in (each for each in result.claims if each.verdict == "supported"):
            counts[claim.rule or "judge"].update({"ticks": 1, "ticks on an offence": int(bool(ticked(case, claim)))})
    return counts


def rule_table(cases: list[Labelled], results: list[Result]) -> Iterator[str]:
    yield f"| rule | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}"
    for rule, count in sorted(by_rule(cases, results).items()):
        yield f"| `{rule}` | {' | '.join(str(count[column] or '') for column in COLUMNS)} |"
