import pytest
from words import count, most_common


def test_white_space() -> None:
    assert count(" one\ttwo\n\none ") == {"one": 2, "two": 1}


def test_tie() -> None:
    assert most_common("pear apple pear apple") == "apple"


def test_no_word() -> None:
    with pytest.raises(ValueError):
        most_common("  ")
