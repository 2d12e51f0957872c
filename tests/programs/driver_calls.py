"""Calls the stand-in driver, whose path is the argument. ctypes lets go of Python's lock."""
import ctypes
import os
import signal
import sys

driver = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
report_tensor = ctypes.CDLL(None)._ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE


def allocate(size):
    address = ctypes.c_uint64()
    driver.cuMemAlloc_v2(ctypes.byref(address), ctypes.c_size_t(size))  # @allocate
    return address


for size in 11, 12:
    exec(compile("\n" * size + "driver.cuMemAlloc_v2(ctypes.byref(ctypes.c_uint64()), size)",
                 f"/cells/é{size}.py", "exec"))
segment = allocate(4096)
report_tensor(segment, ctypes.c_int64(512), 0, 0, 1)  # @tensor
report_tensor(segment, ctypes.c_int64(-512), 0, 0, 1)  # @drop_tensor
report_tensor(segment, ctypes.c_int64(64), 0, 0, 0)  # On the CPU.
os.kill(os.getpid(), signal.SIGTRAP)
