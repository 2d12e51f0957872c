"""GPU memory seen from host code, where cuda-gdb would show the host's zeros."""
import re

from harness import Case, line_of, needs_gpu
from harness.known_values import KERNEL, UNREADABLE, check_rows, check_watches, children


@needs_gpu
class FromHost(Case):
    def test_pointers_and_globals(self):
        app = self.run_to("values.cu", "host")
        app.do("expand data", "expand far_mesh")
        rows = app.rows("locals")
        check_rows(self, rows, {
            "*data": ("0.5", "global"),
            "third": "2.5",
            "second": "{x = 3, y = 4, id = 11}",
            "label": re.compile('"on the GPU"$'),
            "some_halves": "{1.5, -2}",
        })
        with self.subTest("members"):
            self.assertEqual(children(rows, "far_mesh")[2], ("count", "4"))

        check_watches(self, app, {
            "data[3]": ("3.5", "global"),
            "data,3": "{0.5, 1.5, 2.5}",
            "*(data + 1) * 2": "3",
            "*(float4*)data": "{x = 0.5, y = 1.5, z = 2.5, w = 3.5}",
            "*(__device__ float*)data": "0.5",
            "aliased[1]": "1.5",
            "rows[1][1]": "5.5",
            "host_rows[1][2]": "6.5",
            "halves,2": "{1.5, -2}",
            "mesh.points[2]": "{x = 5, y = 6, id = 12}",
            "far_mesh->points[3].id": "13",
            "far_mesh.count": "4",
            "third + 1": "3.5",
            "second.id": "11",
            "numbers[2]": "2.5",
            "host_global": "13",
            "counter": re.compile(r"9$|\?\?\?$"),
            "data[1L << 34]": UNREADABLE,
            "*(__shared__ float*)data": re.compile("needs the focus on a GPU thread"),
        })

        app.do(f"break values.cu:{line_of('values.cu', 'kernel')}", "continue",
               "focus block (0,0,0) thread (0,0,0)")
        check_watches(self, app, {**KERNEL, "managed": "11"})
        app.do("delete-breakpoints", f"break values.cu:{line_of('values.cu', 'scale')}", "continue",
               "focus block (0,0,0) thread (1,0,0)")
        check_rows(self, app.rows("locals"), {"point": ("{x = 3, y = 4, id = 11}", "shared"),
                                              "factor": ("2", "local")})
        app.do("frame 1")
        check_rows(self, app.rows("locals"), {"own": "{x = 3, y = 4, id = 11}", "index": "1"})

        app.do("delete-breakpoints", f"break values.cu:{line_of('values.cu', 'done')}", "continue")
        check_watches(self, app, {
            "counter": ("9", "global"),
            "counter + 1": "10",
            "corner": "{x = 1, y = 2, id = 3}",
            "corner.id": "3",
            "gains": "{0.5, 1.5, 2.5, 3.5}",
            "gains[2]": "2.5",
            "managed": "11",
        })
        for target, value in [("nine", "10"), ("data[5]", "-32"), ("counter", "21"),
                              ("far_mesh->count", "6"), ("third", "0.25")]:
            with self.subTest(f"{target} = {value}"):
                app.do(f"set-value {target} := {value}")
                self.assertEqual(app.watch(target), [value])

    def test_lineinfo_build(self):
        app = self.run_to("lab.cu", "spaces", "spaces", flags=("-g", "-lineinfo"))
        self.assertRegex(app.print("locals")["notice"], "-lineinfo only.*-G")
