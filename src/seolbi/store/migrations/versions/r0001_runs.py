"""The run log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("plant", sa.Text, nullable=False),
        sa.Column("asked_at", sa.DateTime, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("question", "policy", "outcome", "answer", "trace")),
        sqlite_autoincrement=True,
    )
    op.create_index("runs_by_time", "runs", ["plant", "asked_at"])
