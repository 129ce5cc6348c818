"""Measuring and capping the memory of a process that a benchmark starts, on Linux."""

import resource

CAP_BYTES = 4 * 2**30
# An expression for the measured process to evaluate. VmHWM is the kernel's mark of the peak, and
# `ru_maxrss` would start from that of the benchmark's own process.
PEAK_KIB = 'int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])'


def cap_address_space() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
