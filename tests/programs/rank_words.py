"""Says how it was started, and stops for the debugger."""
import os
import signal
import sys

print(os.environ["OMPI_COMM_WORLD_RANK"], sys.flags.optimize, sys.argv[1:])
os.kill(os.getpid(), signal.SIGTRAP)
