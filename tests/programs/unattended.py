"""What becomes of a Python program that nobody watches. One scene an argument."""
import ctypes
import multiprocessing
import os
import sys
import threading
import time


def crash():
    ctypes.string_at(1)  # @crash


def look_up():
    return {}["missing"]  # @raise


def größe(lock):
    lock.acquire()  # @acquire


def deadlock():
    lock = threading.Lock()
    lock.acquire()
    thread = threading.Thread(target=größe, args=[lock])
    thread.start()
    thread.join()  # @join


def spin():
    while True: pass  # noqa: E701 @spin


def doze():
    while True: time.sleep(0.1)  # noqa: E701 @doze


def count():
    for _ in range(1000, 1000 + 10 * int(sys.argv[2])):
        time.sleep(0.1)


def count_in_thread():
    threading.Thread(target=count).start()


def compute():
    end, total = time.monotonic() + int(sys.argv[2]), 0
    while time.monotonic() < end:
        for i in range(20_000_000):
            total ^= i


def work(rank, started):
    os.environ["RANK"] = str(rank)
    started.wait()
    if rank == 1:
        time.sleep(0.5)
        os._exit(3)  # @fail
    time.sleep(600)  # @work


def workers():
    """As torch.multiprocessing does, it ends the others when one has failed."""
    context = multiprocessing.get_context(sys.argv[2])
    started = context.Barrier(3)
    processes = [context.Process(target=work, args=[rank, started]) for rank in range(3)]
    for process in processes:
        process.start()
    processes[1].join()
    for process in processes:
        process.kill()
    sys.exit(1)


if __name__ == "__main__":
    globals()[sys.argv[1]]()  # @main
