"""A text file is one article, whose first line is its headline."""

from ingest.content import Content
from ingest.intake import Intake

_LONGEST_HEADLINE = 300


def read(content: Content, intake: Intake) -> None:
    intake.reading.format = "plain text"
    text = content.text().strip()
    first, *rest = text.splitlines() or [""]
    if len(first) > _LONGEST_HEADLINE:
        intake.add("line 1", {"body": text}, text)
    else:
        intake.add("line 1", {"title": first.removeprefix("# "), "body": "\n".join(rest)}, text)
