"""`planner` and `python -m planner`."""

import gc
import os
import sys

from planner import ctrl_c
from planner.launch import count_launch, quicken_libraries
from planner.stack import on_roomy_stack


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        # In a bare C locale, no accented word or path could be used. Only a fresh start can change that.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    ctrl_c.take_over()
    quicken_libraries()
    from planner import cli

    count_launch()
    try:
        on_roomy_stack(cli.main)
    finally:
        ctrl_c.let_go()
        gc.freeze()  # Or Python would search all that it holds for garbage, only to exit.


if __name__ == "__main__":
    main()
