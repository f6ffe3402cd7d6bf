"""The tables as they are today. Times are UTC, since SQLite drops offsets."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Dialect, Index, Integer, MetaData, Table, TypeDecorator, types

from seolbi.store.appending import storable


class Text(TypeDecorator[str]):
    impl, cache_ok = types.Text, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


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

# What `seolbi watch` collects from machines that keep no history. They go by their source's name for them.
alarms = Table(
    "alarms",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("equipment", Text, nullable=False),
    Column("code", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("severity", Text, nullable=False),
    Column("raised_at", DateTime, nullable=False),
    Column("cleared_at", DateTime),
    Index("alarms_by_time", "plant", "raised_at"),
    Index("alarms_by_machine", "plant", "equipment", "raised_at"),
    sqlite_autoincrement=True,
)

gaps = Table(
    "gaps",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("since", DateTime),  # None: since ever
    Column("until", DateTime, nullable=False),
    Column("cause", Text, nullable=False),
)

# How far the watcher has got: with each source, with the incidents and with the handovers.
marks = Table(
    "marks",
    metadata,
    Column("plant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
    Column("at", DateTime, nullable=False),
)

# A row for each message and target, until it has been delivered.
outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("target", Text, nullable=False),  # a digest of its URL, which holds secrets
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    sqlite_autoincrement=True,
)

# What a run needs besides, when it was asked through the server.
turns = Table(
    "turns",
    metadata,
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("asker", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("blocks", Text, nullable=False),  # the report, apart from any format
    Column("memory", Text, nullable=False),  # the calls and their results, for the next question
    Index("turns_by_conversation", "conversation"),
)

flags = Table(
    "flags",
    metadata,
    Column("plant", Text, primary_key=True),
    Column("run_id", Integer, primary_key=True, autoincrement=False),
    Column("flagger", Text, primary_key=True),
    Column("details", JSON, nullable=False),  # with the questions, so that it outlasts a pruned run
)

orders = Table(
    "orders",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("equipment", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Index("orders_by_state", "plant", "state"),
    sqlite_autoincrement=True,
)

users = Table(
    "users",
    metadata,
    Column("plant", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password", Text, nullable=False),  # an Argon2 hash
    Column("active", Boolean, nullable=False),  # removing the last user must not open the server to all
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("expires_at", DateTime),  # a browser's session; an API token lasts until it is revoked
)

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("plant", Text, nullable=False),
    Column("at", DateTime, nullable=False),
    Column("who", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    sqlite_autoincrement=True,
)
