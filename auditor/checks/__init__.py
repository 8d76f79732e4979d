"""One file a family of kinds: facts and claims in, rulings out, and no I/O."""
