"""What each party did in a game, and what the agent pledged."""
