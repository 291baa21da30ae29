"""What the scoreboard keeps while a game runs."""
