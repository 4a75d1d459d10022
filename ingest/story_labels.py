"""A newsroom's own labels: the story of each article, by id."""

import re
import unicodedata
from pathlib import Path

import orjson

from ingest.content import Content, read_file
from ingest.limits import UnreadableError
from ingest.tables import read_table
from ingest.text import plain_line
from topics.errors import NewstreeError

STORY_COLUMNS = ("story", "story_id", "label", "topic", "cluster")
_NO_STORY = ("", "-", "n/a", "#n/a", "nan", "null", "none", "无")


def read_story_labels(path: Path) -> dict[str, str]:
    """An article with an empty story, or one such as n/a, stands alone."""
    stories: dict[str, str] = {}
    for article, story in _from_json(path) if path.suffix.lower() == ".json" else _from_table(path):
        article = _whole(article.strip())
        story = _whole(unicodedata.normalize("NFKC", plain_line(story)).casefold().rstrip(".。"))
        story = f"\0{article}" if story in _NO_STORY else story
        if stories.setdefault(article, story) != story:
            raise NewstreeError(f"{path} gives the article {article} two stories")
    if not stories:
        raise NewstreeError(f"{path} has no labels")
    return stories


def _whole(text: str) -> str:
    """pandas writes 1001.0 in a column of numbers that has gaps."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def _from_json(path: Path) -> list[tuple[str, str]]:
    try:
        labels = orjson.loads(Content(read_file(path), path.name).text())
    except (UnreadableError, orjson.JSONDecodeError) as error:
        raise NewstreeError(f"{path}: {error}") from error
    if not isinstance(labels, dict) or any(isinstance(story, dict | list) for story in labels.values()):
        raise NewstreeError(f'{path} must hold one object, such as {{"1001": "bridge", "1002": "bridge"}}')
    return [(article, "" if story is None else str(story)) for article, story in labels.items()]


def _from_table(path: Path) -> list[tuple[str, str]]:
    table = read_table(path)
    header = [name.strip().lower().replace(" ", "_") for name in table.header]
    story = next((header.index(name) for name in STORY_COLUMNS if name in header), None)
    if story is None or "id" not in header:
        raise NewstreeError(f"{path} needs the columns id and story, and has {', '.join(table.header)}")
    if table.rejects:
        raise NewstreeError(f"{path}, {table.rejects[0].where}: {table.rejects[0].cause}")
    return [(row[header.index("id")], row[story]) for row in table.rows]
