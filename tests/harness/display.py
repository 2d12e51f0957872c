"""A private X server, and a real pointer and keyboard on it."""
import atexit
import contextlib
import ctypes
import functools
import os
import subprocess
import time

SCREEN = os.environ.get("LANEWISE_TEST_SCREEN", "1600x1000")
DOUBLE_CLICK_TIME = 0.4


def use_screen(size):
    """From now on, windows open on a screen of this size."""
    global SCREEN
    SCREEN = size


def name():
    """Starts the server on first use, and returns its DISPLAY."""
    return start_server(SCREEN)


@functools.cache
def start_server(size):
    read_end, write_end = os.pipe()
    command = ["Xvfb", "-displayfd", str(write_end), "-screen", "0", f"{size}x24",
               "-nolisten", "tcp", "-noreset", "-extension", "GLX", "-fp", "built-ins"]
    if "XKB_CONFIG_ROOT" in os.environ:
        command += ["-xkbdir", os.environ["XKB_CONFIG_ROOT"]]
    server = subprocess.Popen(command, pass_fds=[write_end], stderr=subprocess.DEVNULL)
    atexit.register(lambda: (server.terminate(), server.wait()))
    os.close(write_end)
    with os.fdopen(read_end) as pipe:
        return ":" + pipe.readline().strip()


def xdotool(*words, check=True):
    done = subprocess.run(["xdotool", *map(str, words)], env={**os.environ, "DISPLAY": name()},
                          check=check, capture_output=True, text=True, timeout=60)
    return done.stdout


def click(point, button=1, count=1):
    """GTK would count a double click on from a click just before, even one at another place."""
    pause = 0.05 + (DOUBLE_CLICK_TIME if count == 2 else 0)
    xdotool("mousemove", *point, "sleep", pause, "click", "--repeat", count, "--delay", 40, button)


def drag(start, end, hold=0.2, catch_up=lambda: None):
    """GTK sees a drag only if it is paced like a hand's. catch_up() waits for a slow target."""
    xdotool("mousemove", *start, "sleep", 0.05, "mousedown", 1, "sleep", 0.2)
    for step in range(1, 11):
        xdotool("mousemove", *(a + (b - a) * step // 10 for a, b in zip(start, end)))
        time.sleep(0.04)
    time.sleep(hold)
    catch_up()
    xdotool("mousemove_relative", 1, 0, "sleep", 0.1)
    catch_up()
    xdotool("sleep", 0.1, "mouseup", 1)


def find_window(pid, title):
    """The id of the process's visible window with that title."""
    for window in xdotool("search", "--onlyvisible", "--pid", pid, check=False).split():
        if xdotool("getwindowname", window, check=False).rstrip("\n") == title:
            return window
    return None


def origin_of(window):
    lines = xdotool("getwindowgeometry", "--shell", window).split()
    fields = dict(line.split("=") for line in lines)
    return int(fields["X"]), int(fields["Y"])


@contextlib.contextmanager
def requested_states():
    """Yields a function that lists what has been asked of the window manager, of which there is
    none: the states, such as _NET_WM_STATE_MAXIMIZED_VERT, that windows want."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype, x11.XGetAtomName.restype = ctypes.c_void_p, ctypes.c_char_p
    server = ctypes.c_void_p(x11.XOpenDisplay(name().encode()))
    substructure_notify, client_message = 1 << 19, 33
    x11.XSelectInput(server, x11.XDefaultRootWindow(server), substructure_notify)
    x11.XSync(server, False)
    event, states = (ctypes.c_long * 24)(), []

    def read():
        while x11.XCheckTypedEvent(server, client_message, event):
            kind, adds, state = event[5], event[7], event[8]
            if x11.XGetAtomName(server, kind) == b"_NET_WM_STATE" and adds == 1:
                states.append(x11.XGetAtomName(server, state).decode())
        return states

    try:
        yield read
    finally:
        x11.XCloseDisplay(server)


def clipboard():
    return subprocess.run(["xclip", "-o", "-selection", "clipboard", "-display", name()],
                          capture_output=True, text=True, timeout=20).stdout


def screenshot(path):
    """The whole screen, with menus and dialogs."""
    subprocess.run(
        ["sh", "-c", 'xwd -root -silent | xwdtopnm -quiet | pnmtopng -quiet >"$0"', str(path)],
        env={**os.environ, "DISPLAY": name()}, check=True)


def keep_screenshot(title):
    """Saves the screen in the folder LANEWISE_TEST_ARTIFACTS, if that is set."""
    if folder := os.environ.get("LANEWISE_TEST_ARTIFACTS"):
        screenshot(f"{folder}/{title}.png")
