"""A repeated prisoner's dilemma on a network."""
