"""Speaker identification: who called."""
