"""What the threads of field.cu and pipelines.cu wait for, from their source."""
from harness.tools import CUTLASS, line_of

LIBRARY = ("-std=c++17", "--expt-relaxed-constexpr", f"-I{CUTLASS}", "-arch=sm_90a")
BUILDS = {"release": ("-O3", "-lineinfo", *LIBRARY), "debug": ("-g", "-G", *LIBRARY)}


def stage(number):
    """Dynamic shared memory starts at 0x400, and the six barriers follow three tiles."""
    return hex(0x400 + 3 * 1024 + 8 * number)


# A scene: its kernel, and each wait as its kind, id, threads, missing arrivals and bytes, and line.
FIELD = {
    "missing-bytes": ("pipeline", [("mbarrier", "full", 128, 0, 512, "wait_full"),
                                   ("mbarrier", "empty", 1, 128, 0, "wait_empty")]),
    "missing-arrivals": ("pipeline", [("mbarrier", "empty", 1, 32, 0, "wait_empty"),
                                      ("mbarrier", "full", 128, 1, 0, "wait_full")]),
    "named-barriers": ("named_barriers", [("barrier", 1, 64, 64, None, "barrier_1"),
                                          ("barrier", 2, 64, 64, None, "barrier_2")]),
}
PIPELINES = {
    "staged": ("staged", [("mbarrier", stage(1), 128, 0, 256, "consume"),
                          ("mbarrier", stage(3 + 1), 1, 128, 0, "acquire"),
                          *4 * [("mbarrier", stage(2), 128, 1, 0, "consume")]]),
    "early-return": ("early_return", [("mbarrier", "done", 100, 28, 0, "early_return")]),
    "buffers": ("buffers", [("mbarrier", "drained", 32, 32, 0, "wait_drained"),
                            ("mbarrier", "filled", 64, 32, 0, "wait_filled")]),
    "across": ("across", 2 * [("cluster", None, 96, 32, None, "across_sync")]),
    "neighbours": ("neighbours", [("mbarrier", "ready", 64, 16, 0, "neighbours_wait"),
                                  ("cluster", None, 64, 64, None, "neighbours_sync")]),
    "grid": ("whole_grid", [("grid", None, 192, 1, None, "grid_sync")]),
    "lanes": ("lanes", [("warp", "0x00ffffff", 16, 8, None, "lanes_sync")]),
    "masks": ("masks", [("warp", "0xffffffff", 16, 16, None, "masks_first"),
                        ("warp", "0xffff0001", 16, 1, None, "masks_second")]),
    "surplus": ("surplus", [("mbarrier", "landed", 64, 0, 0, "surplus_wait")]),
    "by-lane": ("by_lane", [("mbarrier", "pair", 16, 5, 0, "by_lane_wait"),
                            ("mbarrier", "pair", 16, 9, 0, "by_lane_wait")]),
    "named-return": ("named_return", [("barrier", 3, 64, 32, None, "named_return")]),
    # CUTLASS keeps the first eight barriers for itself.
    "numbered": ("numbered", [("barrier", 8 + n, 64, 32, None, "numbered") for n in (4, 5)]),
    "handoff": ("handoff", [("barrier", 2, 32, 32, None, "handoff_2"),
                            ("barrier", 1, 32, None, None, "handoff_1"),
                            ("barrier", 0, 64, 64, None, "handoff_0")]),
    "polls": ("polls", []),
    "flags": ("flags", []),
}
# Each as its kind, threads, value and line.
POLLS = {
    "across": 2 * [("flag", 32, "0", "across_spin")],
    "lanes": [("flag", 8, "0", "lanes_spin")],
    "polls": [("flag", 32, "3", "polls_shared"), ("flag", 1, "7", "polls_lock"),
              ("flag", 32, "0", "polls_atomic")],
    "flags": [("flag", 32, "0", "flags_each"), ("loop", 32, None, "flags_plain")],
}


def check(case, report, scene):
    source = "field.cu" if scene in FIELD else "pipelines.cu"

    def found(entries, *keys):
        """The outermost frame is the kernel's."""
        case.assertLessEqual({entry["frames"][-1]["file"] for entry in entries}, {source})
        return [(*(entry[key] for key in keys), entry["frames"][-1]["line"]) for entry in entries]

    def expected(rows):
        return [(*row[:-1], line_of(source, row[-1])) for row in rows]

    kernel, waits = {**FIELD, **PIPELINES}[scene]
    case.assertEqual(report["kernel"], kernel)
    case.assertCountEqual(
        found(report["waits"], "kind", "id", "threads", "missing_arrivals", "missing_bytes"),
        expected(waits), report["summary"])
    case.assertCountEqual(found(report["polls"], "kind", "threads", "value"),
                          expected(POLLS.get(scene, [])), report["summary"])
