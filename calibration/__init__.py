"""The table: its seats, piles and voices, and the file that keeps them. Private to snapref."""
