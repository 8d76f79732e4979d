"""Pledges, side deals and denials among many parties."""
