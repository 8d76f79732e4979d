"""Rubrics, policies and briefs, as loaded from their files."""
