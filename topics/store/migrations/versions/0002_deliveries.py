"""Deliveries, their places, the articles that they carried, and WordPress drafts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "places",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("after_build", sa.Integer(), nullable=False),
        sa.Column("after_edition", sa.Integer(), nullable=False),
        sa.Column("paused_until", sa.Double()),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("span", sa.Text(), nullable=False),
        sa.Column("settled", sa.Text()),
        sa.Column("digest", sa.Text()),
        sa.Column("key", sa.Text()),
        sa.Column("changed_at", sa.Double()),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("tried_at", sa.Double()),
        sa.Column("sent_at", sa.Double()),
        sa.Column("error", sa.Text()),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.UniqueConstraint("place", "span", name="uq_deliveries_place_span"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "delivered",
        sa.Column("uid", sa.Text(), sa.ForeignKey("articles.uid", ondelete="CASCADE"), primary_key=True),
        sa.Column("delivery_id", sa.Integer(), primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "drafts",
        sa.Column("mark", sa.Text(), primary_key=True),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("span", sa.Text(), nullable=False),
        sa.Column("draft", sa.JSON(), nullable=False),
    )
    op.create_index("ix_drafts_span", "drafts", ["span"])
