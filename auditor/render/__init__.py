"""One module an output format. Renderers read a Result only."""
