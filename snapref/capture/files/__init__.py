"""Video and sound files."""
