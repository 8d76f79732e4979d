"""Bytes, archives, documents and records. Nothing here knows a log format."""
