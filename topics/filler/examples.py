"""The bundled example headlines."""

from functools import cache
from pathlib import Path

NEWS = "news"


@cache
def examples() -> dict[str, str]:
    """Each example's genre of filler, or NEWS."""
    found, genre = {}, ""
    for line in Path(__file__).with_name("examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            genre = line.strip("[]")
        elif line and not line.startswith("#"):
            found[line] = genre
    return found
