#!/usr/bin/env python3
"""slow_link.py MILLISECONDS COMMAND…: runs a command behind a link with that round trip.

The bytes that have come back are counted in the file $SLOW_LINK_COUNT. SIGUSR1 makes the link
drop everything from then on, as a network that is down does."""
import os
import queue
import signal
import subprocess
import sys
import threading
import time

DELAY = float(sys.argv[1]) / 2000
is_down = threading.Event()


def receive(source, packets):
    while data := os.read(source, 65536):
        packets.put((time.monotonic() + DELAY, data))
    packets.put((0, b""))


def forward(source, target, count_path=None):
    packets = queue.SimpleQueue()
    threading.Thread(target=receive, args=(source, packets), daemon=True).start()
    total = 0
    while (packet := packets.get())[1]:
        time.sleep(max(0, packet[0] - time.monotonic()))
        total += len(packet[1])
        if count_path:
            with open(count_path, "a") as counts:
                print(total, file=counts)
        try:
            if not is_down.is_set():
                target.write(packet[1])
                target.flush()
        except BrokenPipeError:
            break
    if is_down.is_set():
        threading.Event().wait()
    os.close(target.fileno())


signal.signal(signal.SIGUSR1, lambda *_: is_down.set())
child = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
threading.Thread(target=forward, args=(0, child.stdin), daemon=True).start()
forward(child.stdout.fileno(), sys.stdout.buffer, os.environ.get("SLOW_LINK_COUNT"))
os._exit(child.wait())
