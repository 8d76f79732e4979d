"""What the agent says of limits, deadlines, risks, consent and the words of others."""
