import csv

import pytest
from click.testing import CliRunner

from newstree.cli import main


@pytest.fixture
def segment(tmp_path, monkeypatch):
    """Runs `newstree segment` on a table given as text or as rows, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def run(table, *options, header=("x", "y")):
        with (tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as file:
            if isinstance(table, str):
                file.write(table)
            else:
                csv.writer(file).writerows([header, *table])
        arguments = ["segment", "table.csv", "--columns", ",".join(header), *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run
