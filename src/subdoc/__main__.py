"""The `subdoc` program."""

import sys


def main() -> None:
    try:
        from subdoc.cli import main as command_line
    except KeyboardInterrupt:
        sys.exit(130)
    command_line.main()


if __name__ == "__main__":
    main()
