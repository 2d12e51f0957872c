"""The leaks of GTK 4.8 that LeakSanitizer's suppressions cannot single out.

They are in static functions of a stripped library. A suppression sees one frame at a time, so it
would have to excuse all of GTK, or all callers of a function that Lanewise uses too.
"""
import re

# Only the slow unwinder sees through GLib. The report leaves the exit status alone, and other
# faults abort.
OPTIONS = "fast_unwind_on_malloc=0:malloc_context_size=14:exitcode=0:abort_on_error=1"

# A block's size, if it is fixed, a function that allocates it, and the library that calls that.
KNOWN = [
    (32, "g_date_time_new_now_utc", "libgtk-4"),  # the pruning of recent files
    (24, "g_list_prepend", "libgtk-4"),  # the file chooser's list of path buttons
    (16, "g_error_copy", "libgio-2"),  # its question whether a file exists
    (16, "g_task_propagate_pointer", "libgtk-4"),  # the error of a listing that it cancelled
    (16, "gtk_tree_path_new", "libgtk-4"),  # its rows
    (None, "g_strconcat", "libgtk-4"),  # its completions of a typed path
    (40, "g_object_new", "libgio-2"),  # its GFiles
    (176, "g_object_new", "libgtk-4"),  # gdk_x11_selection_input_stream_new_finish() refs twice
]
LEAK = re.compile(r"(?m)^(Direct|Indirect) leak of (\d+) byte.s. in (\d+) .*\n(?: +#.*\n)+")
OUR_FRAME = re.compile(r" in (?!main |lw_application_run )\w+ \S*app/")


def meets_gtk_leaks(test):
    """Marks a test that opens a file chooser, or takes a paste or a drop from another program.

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


def ours(report):
    return [leak[0] for leak in LEAK.finditer(report) if not is_gtks(leak)]
