"""Newstree and its peers on one JSON Lines file, one after the other, each as a whole process.

Where FILE has a .truth.json beside it, as `newstree evaluate` reads, the topics are scored too.
"""

import gzip
import json
import shutil
import subprocess
import tempfile
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
from measuring import NEWSTREE, Measured, measure

HERE = Path(__file__).resolve().parent
PYTHON = NEWSTREE.with_name("python")
LATE = 200


@dataclass(frozen=True)
class Bench:
    folder: Path
    articles: Path
    truth: Path
    peers: Path

    def ours(self, name: str, *arguments: object, database: str = "") -> Measured:
        run = measure(self.folder, NEWSTREE, *arguments, database=f"sqlite:///{database or name}.db")
        score = ""
        if arguments[0] == "cluster" and self.truth.exists():
            scores = measure(self.folder, NEWSTREE, "evaluate", self.articles, self.truth, *arguments[2:], "--json")
            score = f"  B-cubed F1 {json.loads(scores.output.read_bytes())['suggested']['bcubed']['f1']:.3f}"
        click.echo(f"{name:<36}{run}{score}  {run.summary[:70]}")
        return run

    def peer(self, name: str, *ours: Measured, path: Path | None = None) -> Measured:
        run = measure(self.folder, self.peers, HERE / "peers.py", name, path or self.articles)
        score = f"  B-cubed F1 {self.score(run):.3f}" if self.truth.exists() and not path else ""
        ratios = [
            f"{run.seconds / one.seconds:.1f} x the time, {run.megabytes / one.megabytes:.1f} x the memory"
            for one in ours
        ]
        click.echo(f"{'peer: ' + name:<36}{run}{score}  {'; '.join(ratios)}")
        return run

    def score(self, run: Measured) -> float:
        import numpy as np

        from topics.build import numbered
        from topics.evaluation import scores

        stories = json.loads(self.truth.read_bytes())
        truth = numbered([stories[str(json.loads(line)["id"])] for line in self.articles.read_bytes().splitlines()])
        found = np.array(json.loads(run.output.read_bytes()))
        return scores(truth, np.where(found < 0, len(found) + np.arange(len(found)), found))["bcubed"]["f1"]


def default(bench: Bench) -> None:
    stored = bench.ours("ingest", "ingest", bench.articles)
    bench.peer("bertopic", stored, bench.ours("cluster", "cluster", bench.articles))


def embeddings(bench: Bench) -> None:
    bench.peer("embeddings", bench.ours("cluster --method sentence", "cluster", bench.articles, "--method", "sentence"))


def tfidf(bench: Bench) -> None:
    bench.peer("tfidf", bench.ours("cluster --method tfidf", "cluster", bench.articles, "--method", "tfidf"))


def tree(bench: Bench) -> None:
    vectors = bench.folder / "vectors.npy"
    measure(bench.folder, PYTHON, HERE / "exact_tree.py", bench.articles, vectors)
    ours = measure(bench.folder, PYTHON, HERE / "exact_tree.py", vectors)
    click.echo(f"{'exact tree':<36}{ours}")
    heights = [json.loads(run.output.read_bytes()) for run in (ours, bench.peer("fastcluster", ours, path=vectors))]
    difference = max((abs(one - other) for one, other in zip(*heights, strict=True)), default=0)
    click.echo(f"  {len(heights[0]):,} merge heights differ by at most {difference:.1e}")


def late(bench: Bench) -> None:
    lines = bench.articles.read_bytes().splitlines(keepends=True)
    for name, part in (("early", lines[:-LATE]), ("late", lines[-LATE:])):
        (bench.folder / f"{name}.jsonl").write_bytes(b"".join(part))
    bench.ours(f"ingest all but {LATE}", "ingest", "early.jsonl", database="late")
    bench.ours(f"ingest the {LATE}", "ingest", "late.jsonl", database="late")
    bench.ours("rebuild from stored vectors", "rebuild", database="late")
    bench.ours("ingest with nothing new", "ingest", "late.jsonl", database="late")
    load = "import topics.embedding.encoder as e, topics.config as c; e.Encoder(c.Config().model).encode(['news'])"
    click.echo(f"{'load the model':<36}{measure(bench.folder, PYTHON, '-c', load)}")


JOBS: dict[str, Callable[[Bench], None]] = {job.__name__: job for job in (default, embeddings, tfidf, tree, late)}


def peers_python(folder: Path) -> Path:
    python = folder.resolve() / "bin" / "python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements-peers.txt"], check=True)
    return python


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.option("--job", "jobs", type=click.Choice(list(JOBS)), multiple=True, help="[default: all]")
@click.option("--peers", type=Path, default=HERE / ".venv", help="The peers' virtual environment, made if missing.")
def main(file: Path, jobs: tuple[str, ...], peers: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        truth = Path(str(file).removesuffix(".gz")).with_suffix(".truth.json")
        bench = Bench(folder, folder / "articles.jsonl", truth, peers_python(peers))
        with (gzip.open if file.suffix == ".gz" else open)(file, "rb") as packed, bench.articles.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        # Neither side is timed while it downloads or converts a model.
        with bench.articles.open("rb") as lines:
            (folder / "few.jsonl").write_bytes(b"".join(lines.readline() for _ in range(20)))
        if {"default", "embeddings", "late"} & set(jobs or JOBS):
            measure(folder, NEWSTREE, "cluster", "few.jsonl")
            measure(folder, bench.peers, HERE / "peers.py", "embeddings", "few.jsonl")
        for job in jobs or JOBS:
            JOBS[job](bench)


if __name__ == "__main__":
    main()
