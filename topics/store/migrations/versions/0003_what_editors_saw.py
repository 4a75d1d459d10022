"""What an editor saw: the articles that a change took account of, and an edition's stories."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("edits", sa.Column("seen_until", sa.Double()))
    op.add_column("edits", sa.Column("partial", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "edition_stories",
        sa.Column("edition_id", sa.Integer(), sa.ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("earlier", sa.JSON(), nullable=False),
    )
