"""The ways in which an account can explain each kind of evidence, and how likely each way is."""
