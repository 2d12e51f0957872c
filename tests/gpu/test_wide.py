"""Wide text, wide integers and namesakes of CUDA's types, in the GPU's memory."""
import re

from harness import Case, line_of, needs_gpu
from harness.known_values import check_watches
from harness.memory import show_array

POINTS = [["1.5", "2.5"], ["3.5", "4.5"]]
LARGE = -(1 << 100)


@needs_gpu
class Wide(Case):
    def test_from_host_and_kernel(self):
        app = self.run_to("wide.cu", "host")
        check_watches(self, app, {"gpu_text,s": 'L"a世"', "gpu_text[1]": "19990 L'世'",
                                  "gpu_halves[1]": "{i = -8}"})
        self.assertEqual(show_array(app, "gpu_points,2")["rows"], POINTS)

        app.do(f"break wide.cu:{line_of('wide.cu', 'kernel')}", "continue", "focus thread (0,0,0)")
        check_watches(self, app, {
            "text,s": 'L"a世"', "units,s": 'u"é世"', "letter,c": "19990 L'世'", "large": str(LARGE),
            "out[0],x": f"0x{LARGE % (1 << 128):032x}", "halves[1]": "{i = -8}",
            "*(half *)halves": "{i = 7}", "*base": re.compile(r"\bb = 1\}$")})
        self.assertEqual(show_array(app, "points,2")["rows"], POINTS)
        self.assertEqual(show_array(app, "halves,2")["rows"], [["7", "-8"]])
