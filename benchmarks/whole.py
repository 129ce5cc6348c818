"""A command's wall-clock time, and the peak memory of all its processes together.

    python benchmarks/whole.py ./reproduce

Memory is the sum of the resident sets, twice a second, so a shared library counts once for each
process. This needs Linux, and nothing beyond Python, so that it can time the installation too.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path


def resident_kib(pid: int) -> int:
    """Of a process and its descendants. One that has just ended counts for nothing."""
    total = 0
    with suppress(OSError, IndexError):
        total += int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0])
        for thread in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(resident_kib(int(child)) for child in thread.read_text().split())
    return total


if __name__ == "__main__":
    started, peak = time.monotonic(), 0
    with subprocess.Popen(sys.argv[1:]) as process:
        while process.poll() is None:
            peak = max(peak, resident_kib(process.pid))
            time.sleep(0.5)
    minutes, seconds = divmod(round(time.monotonic() - started), 60)
    print(f"{minutes} min {seconds} s, {peak / 2**20:.1f} GiB")
    sys.exit(process.returncode)
