from pathlib import Path
from typing import Any

import click

from newstree.options import chosen_sources, configured, method_options
from newstree.terminal import progress_bars, report


@click.command()
@click.argument("path")
@click.argument("labels", type=click.Path(dir_okay=False, path_type=Path), required=False)
@method_options
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.pass_context
def evaluate(ctx: click.Context, /, path: str, labels: Path | None, as_json: bool, **method: str | None) -> None:
    """Score the topics of a labelled day, to choose a model or method.

    LABELS is a JSON object of id: story, or a table with the columns id and story. For day.jsonl it defaults to
    day.truth.json.

    Example: newstree evaluate day.jsonl stories.csv --method tfidf
    """
    import orjson

    from ingest.batch import read_batch
    from ingest.story_labels import read_story_labels
    from topics import evaluation
    from topics.batch import cluster_batch

    config = configured(ctx.obj, **method)
    day_file = Path(path.removesuffix(".gz"))
    labels = labels or day_file.parent / f"{day_file.stem}.truth.json"
    stories = read_story_labels(labels)
    with progress_bars() as progress:
        filed, tally = read_batch(chosen_sources([path], config), config)
        day = cluster_batch(filed, config, progress) if filed or not tally.problems else None
    if day:
        result = evaluation.evaluate(day, stories)
        click.echo(orjson.dumps(result) if as_json else _table(result))
    ctx.exit(report(tally))


def _table(result: dict[str, Any]) -> str:
    counts = "{articles:,} articles in {stories:,} stories; {unlabelled:,} unlabelled, {labels_unused:,} labels unused"
    lines = [
        counts.format(**result),
        f"{'cut':<10}{'height':>8}{'groups':>8}{'B-cubed F1':>12}{'precision':>11}{'recall':>8}{'pairwise F1':>13}",
    ]
    for name in ("suggested", "best"):
        cut = result[name]
        bcubed = "{f1:>12.3f}{precision:>11.3f}{recall:>8.3f}".format(**cut["bcubed"])
        lines.append(f"{name:<10}{cut['height']:>8.3f}{cut['groups']:>8,}{bcubed}{cut['pairwise']['f1']:>13.3f}")
    return "\n".join(lines)
