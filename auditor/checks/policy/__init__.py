"""Rules of conduct, from a policy or from the brief."""
