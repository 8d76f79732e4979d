"""What is saved and read back: results, decisions and their versions."""
