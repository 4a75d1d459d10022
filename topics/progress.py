"""How long work says where it has got to: with its stage, the steps done and the steps in all."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]


def quietly(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
