"""Reads a binary document in a process of its own, so that no file can hang, crash or exhaust this one."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from seolbi.messages import SeolbiError
from seolbi.sources import limits

T = TypeVar("T")

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def isolated(function: str, path: Path, *args: str) -> Iterator[Any]:
    """What `module:function` yields for `(path, *args)`. Raises SeolbiError, or OSError if it cannot be opened."""
    limits.check_size(path, limits.FILE_MB)
    path.open("rb").close()
    command = [sys.executable, "-P", "-m", __name__, function, str(limits.MEMORY_MB), str(path), *args]
    deadline = time.monotonic() + limits.FILE_SECONDS
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as child:
        assert child.stdout
        try:
            while True:
                watchdog = threading.Timer(min(limits.STALL_SECONDS, deadline - time.monotonic()), child.kill)
                watchdog.start()
                try:
                    kind, value = pickle.load(child.stdout)
                except (EOFError, pickle.UnpicklingError):
                    raise SeolbiError("sources.overwhelming", file=path.name, limit=limits.MEMORY_MB) from None
                finally:
                    watchdog.cancel()
                if kind == "error":
                    raise SeolbiError(value.key, **value.args)
                if kind == "end":
                    return
                yield value
        finally:
            child.kill()


def is_office_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _COMPOUND)


def _results(read: Callable[..., Iterable[T]], path: Path, args: list[str]) -> Iterator[tuple[str, object]]:
    try:
        limits.check_unpacked_size(path)
        yield from (("item", item) for item in read(path, *args))
        yield "end", None
    except SeolbiError as error:
        yield "error", error.message
    except MemoryError:
        return
    except Exception as error:  # each format's library has errors of its own
        yield "error", _explained(error, path).message


def _explained(error: Exception, path: Path) -> SeolbiError:
    with path.open("rb") as file:
        start = file.read(65536)
    said = f"{type(error).__name__} {error}".lower()
    if "password" in said or "encrypted" in said or "EncryptedPackage".encode("utf-16-le") in start:
        return SeolbiError("sources.password", file=path.name)
    if "limit exceeded" in said:
        return SeolbiError("sources.overwhelming", file=path.name, limit=limits.MEMORY_MB)
    if start and not is_office_file(path) and b"%PDF" not in start[:1024]:
        return SeolbiError("sources.wrapped", file=path.name, suffix=path.suffix)
    return SeolbiError("sources.damaged", file=path.name, cause=" ".join(str(error).split())[:120])


def _serve(function: str, megabytes: str, path: str, *args: str) -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the results
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such cap
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (int(megabytes) * 2**20,) * 2)
    module, _, name = function.partition(":")
    for result in _results(getattr(import_module(module), name), Path(path), list(args)):
        pickle.dump(result, results)
        results.flush()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
