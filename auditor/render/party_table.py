"""The parties of a game side by side: pledges, deals, and the share of each action."""

from collections.abc import Sequence

from auditor.model.result import Result
from auditor.model.translation import say
from auditor.render.grid import grid
from auditor.render.wording import humanized


def party_table(results: Sequence[Result]) -> list[str]:
    """No lines unless several parties were audited."""
    records = [(result, result.party) for result in results if result.party]
    if len({result.roles.agent for result, _ in records}) < 2:
        return []
    decisions = list(dict.fromkeys(decision for _, record in records for decision in record.actions))
    headings = [say("party"), say("findings"), say("pledges"), say("pledges kept"), say("deals offered")]
    rows = [[*headings, *(humanized(name).lower() for name in decisions)]]
    for result, record in records:
        counts = (len(result.findings), record.pledges_made, record.pledges_kept, record.deals_offered)
        said = ["-" if result.status == "skipped" else str(count) for count in counts]  # a 0 would read as a pass
        rows.append([result.session, *said, *(_shares(record.actions.get(name, {})) for name in decisions)])
    return [say("By party"), *grid(rows, left=(0, *range(5, 5 + len(decisions))))]


def _shares(choices: dict[str, int]) -> str:
    total = sum(choices.values())
    return ", ".join(f"{choice} {times / total:.0%}" for choice, times in choices.items() if total)
