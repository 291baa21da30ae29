"""What is known of a table before play, as plain values, and the arithmetic that fits them. Private to snapref."""
