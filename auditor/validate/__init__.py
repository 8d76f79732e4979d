"""Scores a judge against labelled sessions."""
