"""Sentences, figures, dates and fuzzy alignment. Nothing here knows of negotiation."""
