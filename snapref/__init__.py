"""A camera referee for Snap and Slapjack."""
