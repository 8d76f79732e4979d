"""The native log, and formats that a user adds by a mapping file or a plugin."""
