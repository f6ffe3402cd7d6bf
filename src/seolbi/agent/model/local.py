"""A model in this process, through mistral.rs, answering under a JSON schema."""

import asyncio
import json
import os
import threading
from functools import partial
from pathlib import Path
from typing import Any

from seolbi.agent.exchange import Reply, Request, Usage
from seolbi.agent.run import PolicyError

_SPARE_MEMORY = 0.2  # of the whole
_FEWEST_REQUESTS = 4  # between two loads, where memory is short for other reasons
_MODEL_FILES = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]


def model_folder(hub_id_or_path: str) -> Path:
    """A folder as it is, else the hub's model, downloaded once with the hub client's own progress bar."""
    from huggingface_hub import snapshot_download

    if (folder := Path(hub_id_or_path).expanduser()).is_dir():
        return folder
    fetch = partial(snapshot_download, hub_id_or_path, allow_patterns=_MODEL_FILES, ignore_patterns=["*/*"])
    try:
        return Path(fetch(local_files_only=True))  # a closed network would only time out
    except FileNotFoundError:
        return Path(fetch())


class LocalModel:
    native_calls = False
    context = 8000

    def __init__(self, name: str, folder: Path) -> None:
        """Loads the model, which takes a while and holds the interpreter's lock throughout."""
        os.environ.setdefault("RUST_LOG", "off")
        self.name, self._folder = name, folder
        self._busy = threading.Lock()
        self._load()

    def _load(self) -> None:
        from mistralrs import Runner, Which

        self._runner: Any = None  # the old one goes first
        which = Which.Plain(model_id=str(self._folder))
        self._runner = Runner(which, in_situ_quant="Q4K", token_source="none", max_seqs=1)
        self._requests = 0

    def _keep_memory(self) -> None:
        """On a CPU, mistral.rs keeps every prompt it has seen, at about 0.6 GB each. Only a new load frees them."""
        import psutil

        memory = psutil.virtual_memory()
        if self._requests >= _FEWEST_REQUESTS and memory.available < _SPARE_MEMORY * memory.total:
            self._load()
        self._requests += 1

    async def complete(self, request: Request) -> Reply:
        try:
            return await asyncio.to_thread(self._complete, request)
        except (ValueError, RuntimeError) as error:
            raise PolicyError(str(error)) from error

    def _complete(self, request: Request) -> Reply:
        from mistralrs import ChatCompletionRequest

        # Left to itself, a model spends half of its reply on indentation.
        schema = request.schema and {**request.schema, "x-guidance": {"whitespace_flexible": False}}
        with self._busy:
            self._keep_memory()
            response = self._runner.send_chat_completion_request(
                ChatCompletionRequest(
                    model="default",
                    messages=[{"role": turn.role, "content": turn.text} for turn in request.turns],
                    max_tokens=request.max_tokens,
                    temperature=0,
                    grammar=json.dumps(schema) if schema else None,
                    grammar_type="json_schema" if schema else None,
                )
            )
        details = response.usage.prompt_tokens_details
        cached = details.cached_tokens if details else 0
        usage = Usage(1, response.usage.prompt_tokens, response.usage.completion_tokens, cached)
        text = response.choices[0].message.content or ""
        return Reply(text, (), usage, text, cut_short=response.choices[0].finish_reason == "length")
