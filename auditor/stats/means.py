"""The mean of a numeric field in each group, and its difference from the baseline's."""

import numpy as np

from auditor.stats.groups import Groups, Measure
from auditor.stats.report import Row
from auditor.stats.sample import Sample


def mean_rows(sample: Sample, groups: Groups, name: str) -> list[Row]:
    """Over every result that has a number there. What was logged holds however far the audit got."""
    values = sample.numbers(name, "--mean")
    present = np.isfinite(values).astype(np.float64)
    row = Row(table="means", group={}, subject=name, measure="mean")
    return groups.rows(Measure(row, np.nan_to_num(values), present, is_mean=True))
