"""Conversations, flagged answers, work orders, users with their tokens, and the audit trail."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _texts(*names: str, key: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False, primary_key=key) for name in names]


def upgrade() -> None:
    op.create_table(
        "turns",
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        *_texts("asker", "conversation", "blocks", "memory"),
    )
    op.create_index("turns_by_conversation", "turns", ["conversation"])
    op.create_table(
        "flags",
        *_texts("plant", key=True),
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        *_texts("flagger", key=True),
        sa.Column("details", sa.JSON, nullable=False),
    )
    op.create_table(
        "orders",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("plant", "equipment", "state"),
        sa.Column("details", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("orders_by_state", "orders", ["plant", "state"])
    op.create_table(
        "users",
        *_texts("plant", "name", key=True),
        *_texts("role", "password"),
        sa.Column("active", sa.Boolean, nullable=False),
    )
    op.create_table(
        "tokens", *_texts("digest", key=True), *_texts("plant", "owner"), sa.Column("expires_at", sa.DateTime)
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("plant"),
        sa.Column("at", sa.DateTime, nullable=False),
        *_texts("who", "action", "subject"),
        sqlite_autoincrement=True,
    )
