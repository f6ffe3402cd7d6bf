"""Times the `seolbi` command as a whole process. POSIX only."""

import os
import subprocess
import sys
import time


def whole_process(*arguments: str) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "seolbi", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: seolbi {' '.join(arguments)}")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
