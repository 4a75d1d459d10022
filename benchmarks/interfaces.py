"""Time the commands that read a store, every API route and every page, on the latest day of DATABASE.

A route is asked first on a server that has just started, as it comes in the list, and then five times more.
"""

import statistics
import tempfile
from pathlib import Path

import click
import httpx
from explorer import copied, serving
from measuring import NEWSTREE, measure

COMMANDS = [
    "--help",
    "status",
    "export",
    "export --topics 20",
    "export --kmeans 8",
    "export --format csv",
    "export --format ninjs",
    "prune --before 1990-01-01",
    "backup backup.db",
    "token list",
    "user list",
]
ROUTES = """
/health /api/v1/openapi.json /api/v1/days /api/v1/days/{day}/topics?limit=20 /api/v1/days/{day}/topics
/api/v1/days/{day}/topics?height=0.8&limit=20 /api/v1/days/{day}/articles /api/v1/search?q={word}
/api/v1/articles/{uid} /api/v1/stories/{story}
/ /ui/view?day={day} /ui/view?day={day}&height=0.7 /ui/view?day={day}&q={word} /ui/download?day={day}
/topics/{topic}?day={day} /articles/{uid}?day={day} /briefing?day={day} /ui/dialogs/publish?day={day}
/ui/dialogs/changes?day={day} /sources /deliveries /diagnostics /ui/diagnostics/{day}/map /ui/diagnostics/{day}/kmeans
/ui/diagnostics/{day}/dbscan /ui/diagnostics/{day}/dbscan?radius=0.5 /ui/diagnostics/{day}/silhouettes
"""


def names(root: str) -> dict[str, str]:
    """What the routes are asked about: the top topic."""
    export = httpx.get(f"{root}api/v1/days/latest/topics?limit=1", timeout=120, trust_env=False).json()
    [topic] = export["topics"]
    ids = {"topic": topic["id"], "story": topic["story_id"], "uid": topic["articles"][0]["uid"]}
    return ids | {"day": export["day"], "word": topic["keywords"][0]}


@click.command(help=__doc__)
@click.argument("database")
def main(database: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = copied(database, folder)
        for command in COMMANDS:
            run = measure(Path(folder), NEWSTREE, *command.split(), database=database)
            click.echo(f"newstree {command:<42}{1000 * run.seconds:7,.0f} ms")
        with serving(database, folder) as root:
            known = names(root)
        with serving(database, folder) as root, httpx.Client(base_url=root, timeout=120, trust_env=False) as client:
            for route in ROUTES.split():
                answers = [client.get(route.format(**known)).raise_for_status() for _ in range(6)]
                first, *again = (1000 * answer.elapsed.total_seconds() for answer in answers)
                click.echo(f"{route:<51}{first:7,.0f} ms, then {statistics.median(again):6,.0f} ms")


if __name__ == "__main__":
    main()
