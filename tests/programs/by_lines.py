#!/usr/bin/env python3
"""by_lines.py COMMAND…: passes only whole lines to a command and back, and leaves it running when
it is killed. So do srun and “docker exec” in their ways."""
import os
import subprocess
import sys
import threading


def forward(source, target):
    for line in source:
        target.write(line)
        target.flush()
    target.close()


child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                         start_new_session=True)
with open(0, "rb", closefd=False) as source:
    threading.Thread(target=forward, args=(source, child.stdin), daemon=True).start()
    forward(child.stdout, sys.stdout.buffer)
    os._exit(child.wait())
