"""The leaks of GTK 4.8 that LeakSanitizer's suppressions cannot single out.

They are in static functions of a stripped library. A suppression sees one frame at a time, so it
would have to excuse all of GTK, or all callers of a function that Lanewise uses too.
"""
import re

# The report leaves the exit status alone, and other faults abort.
OPTIONS = "exitcode=0:abort_on_error=1"
# Only the slow unwinder sees through GLib.
WITH_STACKS = f"{OPTIONS}:fast_unwind_on_malloc=0:malloc_context_size=14"

# A block's size, if it is fixed, a function that allocates it, and the library that calls that.
KNOWN = [
    (32, "g_date_time_new_now_utc", "libgtk-4"),  # the pruning of recent files
    (24, "g_list_prepend", "libgtk-4"),  # the file chooser's list of path buttons
    (16, "g_error_copy", "libgio-2"),  # its question whether a file exists
    (16, "g_task_propagate_pointer", "libgtk-4"),  # the error of a listing that it cancelled
    (16, "gtk_tree_path_new", "libgtk-4"),  # its rows
    (None, "g_strconcat", "libgtk-4"),  # its completions of a typed path
    (40, "g_object_new", "libgio-2"),  # its GFiles
    (None, "g_content_type_guess", "libgdk_pixbuf"),  # the MIME tables, read for its icons
    (176, "g_object_new", "libgtk-4"),  # gdk_x11_selection_input_stream_new_finish() refs twice
    (48, "pango_font_description_copy_static", "libgtk-4"),  # a text view's pre-edit text
]
LEAK = re.compile(r"(?m)^(Direct|Indirect) leak of (\d+) byte.s. in (\d+) .*\n(?: +#.*\n)+")
OUR_FRAME = re.compile(r" in (?!main |lw_application_run )\w+ \S*app/")


def meets_gtk_leaks(test):
    """Marks a test that opens a file chooser, composes a character, or takes a paste or a drop
    from another program.

    It makes the test's windows several times slower.
    """
    test.meets_gtk_leaks = True
    return test


def is_gtks(leak):
    """It is of a known kind, and no code of ours but the main loop is on its stack."""
    stack, kind, size = leak[0], leak[1], int(leak[2]) / int(leak[3])
    return not OUR_FRAME.search(stack) and (kind == "Indirect" or any(
        known_size in (None, size) and re.search(rf" in {function} .*\n.*/{caller}", stack)
        for known_size, function, caller in KNOWN))


def is_selection_echo(found):
    """A window that drops the X selection and takes it again within a millisecond asks itself
    for the formats. Any entry can cause that, so it has to be told without stacks: each time, a
    stream (176 bytes) with a printed name (29 bytes) is lost, and a list (16 bytes at its head).
    """
    times = sum(int(leak[3]) for leak in found
                if "vasprintf" in leak[0] and int(leak[2]) == 29 * int(leak[3]))
    direct = [leak for leak in found if leak[1] == "Direct"]
    return times > 0 and (sum(int(leak[2]) for leak in direct),
                          sum(int(leak[3]) for leak in direct)) == (192 * times, 2 * times)


def ours(report):
    found = list(LEAK.finditer(report))
    return [] if is_selection_echo(found) else [leak[0] for leak in found if not is_gtks(leak)]
