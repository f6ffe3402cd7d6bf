"""The tables as they are today. Times are UTC, since SQLite drops offsets."""

from sqlalchemy import Column, DateTime, Index, Integer, MetaData, Table, Text

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("asked_at", DateTime, nullable=False),
    Column("question", Text, nullable=False),
    Column("policy", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("answer", Text, nullable=False),  # the JSON, with its calls and usage
    Column("trace", Text, nullable=False),
    Index("runs_by_time", "plant", "asked_at"),
    sqlite_autoincrement=True,  # a pruned run's id is never given to another
)
