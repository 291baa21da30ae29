"""Finding arms, tracing them to their seats, and timing hands that arrive on the centre pile."""
