"""Rates, differences and correlations over many results."""
