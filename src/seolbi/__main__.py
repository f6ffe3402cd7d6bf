"""The `seolbi` command's start."""

import atexit
import gc


def main() -> None:
    # Searching the modules for garbage, as they load and again at exit, would take a sixth of an answer's time.
    gc.disable()
    from seolbi.ui import cli

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    cli.main()


if __name__ == "__main__":
    main()
