"""Many logs at once: finding them, checking them on every core, and keeping the results."""
