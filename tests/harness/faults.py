"""What the faulty kernels do by their source, and what compute-sanitizer says of them."""
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from .tools import find_cuda_tool

SANITIZER = find_cuda_tool("compute-sanitizer")
RELEASE = ("-O3", "-lineinfo")


def threads(xs, y=0, block=0):
    return [(f"({block},0,0)", f"({x},{y},0)") for x in xs]


# The threads at fault in each scene of lab.cu and faults.cu.
FAULTING = {
    "out_of_bounds": threads([37]),
    "misaligned": threads(x for x in range(160) if x % 32 < 16),
    "assert": threads([5]),
    "shared_range": threads([9, 41]),
    "wide_load": threads(range(3, 64, 8)),
    "predicated": threads([7, 21]),
    "null_pointer": threads([2], y=3, block=1),
    "gather": threads([70]),
    "histogram": threads([12]),
    "asserts": threads([3, 4, 40]),
    "guarded": threads([7, 21]),
    "follow": threads([19]),
    "pinned": threads([12]),
    "branch": threads([13]),
    "saxpy": threads(range(16, 20)),
    "loop": threads([9]),
    "chase": threads([5]),
    "quads": threads([2, 18, 34, 50]),
    "local_range": threads([11]),
    "uniform": threads(range(32)),
    "managed": threads([70]),
    "scatter": threads([6], block=37),
    "product": threads(range(8), y=5),
    "callee": threads([33]),
    "reduce": threads([3]),
}


def faulting_in(report):
    """None if the report cannot tell."""
    if report["faulting"] is None:
        return None
    return [(entry["block"], entry["thread"]) for entry in report["faulting"]]


def sanitizer_faulting(program, scene):
    """The threads that compute-sanitizer reports, read with none of Lanewise's code."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "findings.xml")
        subprocess.run([SANITIZER, "--xml", "--save", path, program, scene],
                       capture_output=True, timeout=90)
        root = ElementTree.parse(path).getroot()

    def triple(element):
        return "({},{},{})".format(*(element.findtext(axis) for axis in "xyz"))

    return {(triple(who.find("blockIdx")), triple(who.find("threadIdx")))
            for who in root.iterfind("record/who")}
