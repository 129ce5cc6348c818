"""Kills a run, or its job ALONE, at an exact audit event. TRIPWIRE is `COUNT PATTERN`."""

import os
import re
import signal
import sys

if {"threadlab.job", "threadlab.running.fork_server"} & set(sys.orig_argv):
    count, _, pattern = os.environ["TRIPWIRE"].partition(" ")
    seen = []

    def trip(event, arguments):
        if event in ("os.rename", "socket.connect") and re.search(pattern, f"{event} {arguments}"):
            seen.append(event)
            if len(seen) == int(count):
                os.kill(os.getpid() if "ALONE" in os.environ else 0, signal.SIGKILL)

    sys.addaudithook(trip)
