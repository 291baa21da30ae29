from pathlib import Path

import pytest

from snapref.errors import BadInput
from snapref.formats.versions import check_version


@pytest.mark.parametrize("found", [3, 2.5, "3", 10**400])
def test_a_newer_version_is_refused_however_it_is_written(found):
    with pytest.raises(BadInput, match=r"^kitchen\.toml: .*newer snapref.* up to 2;"):
        check_version(found, 2, Path("kitchen.toml"))


@pytest.mark.parametrize("found", [1, 2, "2", None, "two", [3]])
def test_anything_else_is_left_to_the_reader(found):
    assert check_version(found, 2) is None
