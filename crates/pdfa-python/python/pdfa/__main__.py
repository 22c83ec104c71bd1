"""The `pdfa` command."""

import signal
import sys

from pdfa import _native


def main() -> None:
    """Run the command in the process's arguments, and exit with its status."""
    # Python's own handler would hold Ctrl-C back until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["pdfa", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
