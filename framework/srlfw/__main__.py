"""Where the `srlfw` command starts."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from srlfw.cli import app  # this takes long enough for a Ctrl-C to land in it

        app.main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
