"""What the agent asserts."""
