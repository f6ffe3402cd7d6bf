"""Collected alarms and their gaps, the watcher's marks, and messages to deliver."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "alarms",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("plant", "source", "equipment", "code", "message", "severity"),
        sa.Column("raised_at", sa.DateTime, nullable=False),
        sa.Column("cleared_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_index("alarms_by_time", "alarms", ["plant", "raised_at"])
    op.create_index("alarms_by_machine", "alarms", ["plant", "equipment", "raised_at"])
    op.create_table(
        "gaps",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("plant", "source"),
        sa.Column("since", sa.DateTime),
        sa.Column("until", sa.DateTime, nullable=False),
        *_texts("cause"),
    )
    op.create_table(
        "marks",
        sa.Column("plant", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.JSON, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("plant", "target", "kind", "title", "body"),
        sqlite_autoincrement=True,
    )
