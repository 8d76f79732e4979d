"""The one path from sessions to results, with the gate and the batch."""
