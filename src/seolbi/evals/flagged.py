"""Flagged answers as a questions file."""

from collections.abc import Sequence

import yaml

from seolbi.store.conversations import Flag

# A case whose right answer nobody has written down must fail, not pass.
_UNWRITTEN = "TODO: replace this with what the right answer holds"


def as_cases(flags: Sequence[Flag]) -> str:
    cases = [
        {
            "id": f"run-{flag.run_id}-{flag.by}",
            "ask": flag.questions,
            "note": flag.note,
            "expect": {"text": flag.should_say or [_UNWRITTEN]},
        }
        for flag in flags
    ]
    return yaml.safe_dump(cases, allow_unicode=True, sort_keys=False)
