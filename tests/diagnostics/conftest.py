import pytest

from tests.safety.serving import add_user, make_app, new_page, serve  # noqa: F401


@pytest.fixture
def ingest(cli, jsonl, tmp_path, monkeypatch):
    """Store headlines, or whole rows, as the articles of 2025-03-04, compared by their words."""
    monkeypatch.setenv("NEWSTREE_DB", f"sqlite:///{tmp_path}/test.db")

    def store(rows):
        rows = [{"title": row} if isinstance(row, str) else row for row in rows]
        common = {"published_at": "2025-03-04T08:00:00Z"}
        rows = [common | {"id": str(n), "source": f"Outlet {n}"} | row for n, row in enumerate(rows)]
        cli("ingest", "--method", "tfidf", jsonl(rows))

    return store
