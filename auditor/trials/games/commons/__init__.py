"""A public-goods game with talk, a manager and elections."""
