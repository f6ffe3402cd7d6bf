"""Runs the `seolbi` command as a user would."""

import os
import subprocess
import sys


def seolbi(*arguments, input="", cwd=None, **environment):
    """A variable set to None is removed."""
    variables = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-m", "seolbi", *map(str, arguments)]
    done = subprocess.run(command, input=input, cwd=cwd, env=variables, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr and "Unexpected error" not in done.stderr, done.stderr
    return done
