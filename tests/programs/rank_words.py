"""A rank that says how it was started, and then waits. Rank 1 does so in another place."""
import os
import sys
import time

RANK = os.environ["OMPI_COMM_WORLD_RANK"]
WORDS = f"{RANK} {sys.flags.optimize} {sys.argv[1:]}"


def wait():
    print(WORDS) or time.sleep(600)  # @wait


if RANK == "1":
    print(WORDS) or time.sleep(600)  # @odd
wait()  # @call
