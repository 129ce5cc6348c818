"""The command of every rule: `python -m threadlab.job MODULE:FUNCTION ...`. Try `--help`.

If the launcher runs a fork server, the job is handed to it, and this process only waits. So this
module imports nothing heavy.
"""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress


def _run_in_server(connection: socket.socket, arguments: list[str]) -> int:
    status = b""
    with suppress(ConnectionError):
        socket.send_fds(connection, [b"\n"], [1, 2])
        connection.sendall(json.dumps([arguments, dict(os.environ)]).encode() + b"\n")
        status = connection.recv(1)
    if not status:
        os.kill(os.getpid(), signal.SIGKILL)  # The job was killed, and Snakemake must see that.
    return status[0]


def main(arguments: list[str]) -> int:
    """Run a job, here or in the fork server, and return its exit status."""
    server = os.environ.get("THREADLAB_FORK_SERVER")
    # Numerical libraries fix their number of threads when they are imported; the server has one.
    if server and os.environ.get("OMP_NUM_THREADS") == "1":
        with socket.socket(socket.AF_UNIX) as connection:
            if connection.connect_ex(server) == 0:  # It ends with the launcher.
                return _run_in_server(connection, arguments)
    from threadlab.running import execution

    return execution.main(arguments)


if __name__ == "__main__":
    exit_status = main(sys.argv[1:])
    gc.freeze()  # This keeps the interpreter from walking every object once more on its way out.
    sys.exit(exit_status)
