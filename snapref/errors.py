"""The error that every layer raises for input that a person can put right."""


class BadInput(ValueError):  # noqa: N818
    """One line that names the file, the line or key, the cause and the remedy."""
