"""What each press of a button adds to the log. These functions only read the referee."""
