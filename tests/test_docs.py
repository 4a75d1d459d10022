"""The docs' examples run, and every command is in the docs.

Each page gets a scratch folder with the sample ingested. Its `sh` and `python` blocks run from top to bottom: in an
`sh` block, the lines that call `newstree`. What cannot run, such as a feed on the web, belongs in a `text` block.
"""

import csv
import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import click
import pytest
import yaml
from markdown_it import MarkdownIt

from newstree.cli import main
from topics.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CALL = re.compile(r"(?:^|(?<=[\s(]))(?:\.venv/bin/)?newstree(?=\s)")
WRITES = ("-o", "--output", "--report", "backup", "--config", ">")
SHELL = re.compile(r"[|;&<>$*]|^\w+=")


def blocks(page, *languages):
    return [
        (t.info, t.content) for t in MarkdownIt().parse(page.read_text()) if t.type == "fence" and t.info in languages
    ]


def commands(block):
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in block.replace("\\\n", " ").splitlines())
    return [CALL.sub("newstree", line) for line in lines if CALL.search(line)]


def provide(words, sample):
    """Make up the files that a line reads: numbers for `segment`, and otherwise a labelled day of the sample."""
    truth = json.loads(sample.with_suffix(".truth.json").read_bytes())
    rows = [row | {"story": truth[row["id"]]} for row in map(json.loads, sample.read_text().splitlines())]
    if "--columns" in words:
        columns, dice = words[words.index("--columns") + 1].split(","), random.Random(0)
        rows = [{name: round(dice.gauss(20 * (number % 4), 2), 1) for name in columns} for number in range(80)]
    for before, word in pairwise(words):
        path = Path(word, "wire.jsonl") if word.endswith("/") else Path(word.replace("*", "1"))
        if before in WRITES or "://" in word or path.is_absolute() or path.exists() or list(Path().glob(word)):
            continue
        if before == "<" and path.suffix == ".txt":
            path.write_text("a fictional password\n")
        elif path.name.endswith("truth.json"):
            path.write_text(json.dumps(truth))
        elif path.suffix in (".jsonl", ".json", ".csv"):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("w", newline="") as file:
                if path.suffix == ".csv":
                    table = csv.DictWriter(file, list(rows[0]), extrasaction="ignore")
                    table.writeheader()
                    table.writerows(rows)
                else:
                    file.writelines(json.dumps(row) + "\n" for row in rows)


def run(line, cli):
    words = shlex.split(line)
    if "serve" in words:
        # On a free port, and on loopback whatever the page says: the last of a repeated option counts.
        serving = f"{line.rstrip('& ')} --host 127.0.0.1 --port 0"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(serving, shell=True, start_new_session=True, **pipes) as server:
            said = server.stdout.readline()
            os.killpg(server.pid, signal.SIGTERM)
        assert "Newstree is at" in said, f"{line}\n{said}"
    elif SHELL.search(line):
        shell = ["bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(shell, input="a fictional password\n", capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
    else:  # in this process, where the model is loaded already
        print(line)
        cli(*words[1:], stdin="a fictional password\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, sample_url, sample_files, cli, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("NEWSTREE_DB")
    Path(sample_url.removeprefix("sqlite:///")).rename("newstree.db")
    shutil.copytree(sample_files[0].parent, "newstree/sample")
    names = {}
    for language, block in blocks(page, "sh", "bash", "python", "yaml"):
        if language == "yaml":
            Path("example.yaml").write_text(yaml.safe_dump(yaml.load(block, yaml.BaseLoader)))
            load_config(Path("example.yaml"))
        elif language == "python":
            provide(["", *re.findall(r"""["']([\w./*-]+)["']""", block)], sample_files[-1])
            exec(compile(block, page.name, "exec"), names)
        else:
            for line in commands(block):
                assert "://" not in line.partition("newstree ")[2], f"{line}\nneeds the web: put it in a text block"
                if line.endswith("newstree ingest") and not load_config().sources:
                    Path("config.yaml").write_text(f"sources: [{sample_files[-1]}]")
                provide(shlex.split(line), sample_files[-1])
                run(line, cli)


def test_every_command_is_in_the_docs():
    def names(group, prefix):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            yield from names(command, f"{prefix} {name}") if isinstance(command, click.Group) else [f"{prefix} {name}"]

    text, found = "\n".join(page.read_text() for page in PAGES), list(names(main, "newstree"))
    assert "newstree token add" in found
    assert [name for name in found if not re.search(rf"{name}\b", text)] == []
