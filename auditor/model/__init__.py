"""What goes in and what comes out. Plain data, which every other room may import."""
