"""One file a way to reach a model, with its errors and prices."""
