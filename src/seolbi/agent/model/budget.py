"""Keeps a request within the model's context without knowing its tokenizer, and notices when a server cut it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from seolbi.agent.exchange import Exchange, Request, Turn

# A token for each digit, sign and few letters, and for each byte of anything else: the worst common tokenizer.
_PIECE = re.compile(rb" ?[a-z]{1,6}| ?[A-Z][a-z]{0,4}| ?[^ A-Za-z]| ")
_PER_TURN, _PER_CALL = 6, 16
# From the whole run, through shorter results and fewer calls of each step, down to a glimpse.
_CUTS = ((None, None), (6000, 24), (3000, 12), (1500, 8), (700, 6), (300, 4), (150, 2))


def most_tokens(text: str) -> int:
    return sum(1 for _ in _PIECE.finditer(text.encode(errors="replace")))


def size(request: Request) -> int:
    """An upper estimate of the prompt and the reply together."""
    overhead = sum(_PER_TURN + _PER_CALL * len(turn.calls) for turn in request.turns)
    return most_tokens(_text(request)) + overhead + request.max_tokens


def shorter_versions(
    earlier: Sequence[Sequence[Turn]], question: Turn, steps: Sequence[Sequence[Turn]]
) -> Iterator[list[Turn]]:
    """The conversation, whole and then ever shorter. The oldest questions go first, and no call loses its result."""
    now = [question, *(turn for step in steps for turn in step)]
    for start in range(len(earlier)):
        yield [*(turn for turns in earlier[start:] for turn in turns), *now]
    for characters, calls in _CUTS:
        cut = [_cut(step, characters, calls) for step in steps]
        # A follow-up means nothing without the question before it.
        reminder = [earlier[-1][0], earlier[-1][-1]] if earlier else []
        yield [*reminder, question, *(turn for step in cut for turn in step)]
    for start in range(len(cut) + 1):
        yield [question, *(turn for step in cut[start:] for turn in step)]


def _cut(step: Sequence[Turn], characters: int | None, calls: int | None) -> list[Turn]:
    decision, *results = step
    kept = [replace(turn, text=_clipped(turn.text, characters)) for turn in results[:calls]]
    if len(kept) < len(results):
        kept[-1] = replace(kept[-1], text=f"{kept[-1].text}\n(+{len(results) - len(kept)} more calls, for the report)")
    return [Turn("assistant", _clipped(decision.text, characters), decision.calls[:calls]), *kept]


def _clipped(text: str, characters: int | None) -> str:
    return text if characters is None or len(text) <= characters else f"{text[:characters]}… (cut to fit)"


def was_cut(exchange: Exchange, previous: Exchange | None) -> bool:
    """The server counted fewer tokens than any tokenizer could, or no more for a prompt that has grown."""
    counted = exchange.usage.input_tokens
    if not counted:
        return False
    text = _text(exchange.request)
    if counted < len(text) / 8:
        return True
    if previous is None or bool(previous.request.tools) != bool(exchange.request.tools):
        return False
    return len(text) > len(_text(previous.request)) + 200 and counted <= (previous.usage.input_tokens or 0)


def _text(request: Request) -> str:
    turns = [turn.text + "".join(map(str, turn.calls if turn.role == "assistant" else ())) for turn in request.turns]
    return "\n".join([*turns, *(json.dumps(asdict(tool), separators=(",", ":")) for tool in request.tools)])
