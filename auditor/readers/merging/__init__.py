"""One session from several files, or from several conversations in one."""
