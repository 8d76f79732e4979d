"""Logs of chat APIs, frameworks, coding and voice agents, and benchmarks."""
