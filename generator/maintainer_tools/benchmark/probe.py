"""Run a command, and print its exit code, wall time and peak memory.

Linux counts a parent's memory towards its child's peak, so the parent must be this small script.
"""

import os
import sys
import time

if __name__ == "__main__":
    silence = (os.POSIX_SPAWN_OPEN, sys.stdout.fileno(), os.devnull, os.O_WRONLY, 0)
    start = time.perf_counter()
    child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[silence])
    _, status, usage = os.wait4(child, 0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, peak_bytes)
