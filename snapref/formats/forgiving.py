"""Keys and numbers as people type them. The log and the table file forgive the same things."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from snapref.errors import BadInput


@lru_cache(maxsize=256)
def tidy_key(key: str) -> str:
    """Returns a key in lower case, with underscores for spaces and hyphens, and `center` as `centre`."""
    tidy = re.sub(r"[\s-]+", "_", key.strip().lower())
    return "centre" if tidy == "center" else tidy


def tidy_keys(record: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the record with tidy keys. Raises `BadInput` if two keys turn out to be the same."""
    tidy = {tidy_key(str(key)): value for key, value in record.items()}
    if len(tidy) < len(record):
        raise BadInput("a key is given twice, in different spellings; keep one")
    return tidy


def _refuse_true_and_false(value: object) -> object:
    """Pydantic would take them for 1 and 0, but it refuses None."""
    return None if isinstance(value, bool) else value


Number = Annotated[float, BeforeValidator(_refuse_true_and_false), Field(allow_inf_nan=False)]
"""A finite number, which may be in quotes."""
WholeNumber = Annotated[int, BeforeValidator(_refuse_true_and_false)]
"""A whole number, which may be in quotes."""
