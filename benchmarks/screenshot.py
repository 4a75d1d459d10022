"""Write docs/explorer.png: the sample's last day, 1440 pixels wide, in the light theme.

python benchmarks/screenshot.py
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from explorer import NEWSTREE, opened, serving
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = f"sqlite:///{folder}/sample.db"
        command = [NEWSTREE, "ingest", *sorted(ROOT.glob("newstree/sample/*.jsonl"))]
        subprocess.run(command, env=os.environ | {"NEWSTREE_DB": database}, cwd=folder, check=True)
        with serving(database, folder) as address, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            opened(browser, address).screenshot(path=ROOT / "docs" / "explorer.png")


if __name__ == "__main__":
    main()
