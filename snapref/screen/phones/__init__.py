"""The second server, which phones talk to: pairing, their clocks, and what they send and show."""
