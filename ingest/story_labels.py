"""A newsroom's own labels: the story of each article, by id."""

from pathlib import Path

import orjson

from ingest.content import Content, read_file
from ingest.limits import UnreadableError
from ingest.tables import read_table
from topics.errors import NewstreeError

STORY_COLUMNS = ("story", "story_id", "label", "topic", "cluster")


def read_story_labels(path: Path) -> dict[str, str]:
    """An article with an empty story stands alone."""
    stories: dict[str, str] = {}
    for article, story in _from_json(path) if path.suffix.lower() == ".json" else _from_table(path):
        story = story.strip().casefold() or f"\0{article}"
        if stories.setdefault(article.strip(), story) != story:
            raise NewstreeError(f"{path} gives the article {article} two stories")
    return stories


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
