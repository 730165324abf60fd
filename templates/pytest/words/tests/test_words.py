import pytest
from words import count, most_common


@pytest.mark.parametrize(("text", "counts"), [("a b a", {"a": 2, "b": 1}), ("The the", {"the": 2})], ids=["plain", "capitals"])
def test_count(text: str, counts: dict[str, int]) -> None:
    assert count(text) == counts


def test_most_common() -> None:
    """The word that occurs most often wins."""
    assert most_common("to be or not to go") == "to"
