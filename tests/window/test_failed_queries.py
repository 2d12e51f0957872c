"""A query that fails at every stop costs only the docks that need its answer."""
from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, Case, dump, line_of, needs_cuda_gdb,
                     rows_by_name)
from harness.debuggers import FAILURE, rewriting, run_report

ADD = line_of("count.c", "add")


class Host(Case):
    def stop_without(self, pattern):
        app = self.open_program("count.c", debugger=rewriting(self, HOST_DEBUGGER, pattern))
        status = app.do(f"break count.c:{ADD}", "start")
        self.assertEqual((status["state"], status["function"], status["line"], status["banner"]),
                         ("stopped", "main", ADD, None))
        return app

    def test_the_stack(self):
        for pattern in "-stack-list-frames", "-stack-list-frames|-stack-info":
            with self.subTest(pattern):
                app = self.stop_without(pattern)
                stack = app.print("call-stack")
                self.assertIn(FAILURE, stack["notice"])
                self.assertEqual([row["line"] for row in stack["rows"]], [ADD])
                self.assertEqual(app.watch("origin.x"), ["3"])
                self.assertIsNone(app.print("locals")["notice"])
                self.assertIsNone(app.print("threads")["notice"])
                self.assertEqual(app.do("continue")["line"], ADD)
                status = app.do("delete-breakpoints", "step-over")
                self.assertEqual((status["state"], status["function"]), ("stopped", "main"))
                self.assertNotEqual(status["line"], ADD)

    def test_the_threads_and_the_locals(self):
        app = self.stop_without("-thread-info|-thread-list-ids|-stack-list-variables")
        for dock in "threads", "locals":
            self.assertIn(FAILURE, app.print(dock)["notice"])
        self.assertIsNone(app.print("call-stack")["notice"])
        self.assertEqual(app.watch("origin.x"), ["3"])

    def test_the_way_to_the_thread(self):
        app = self.stop_without("-thread-select")
        for dock in "call-stack", "locals":
            self.assertIn(FAILURE, app.print(dock)["notice"])
        self.assertIn(FAILURE, app.watch("origin.x")[0])


@needs_cuda_gdb
class Gpu(Case):
    def open_core(self, name, pattern):
        return self.start("--debugger", rewriting(self, CUDA_GDB, pattern), "--source-dir",
                          PROGRAMS, "--core", dump(name))

    def open_without(self, pattern):
        app = self.open_core("diverge-high", pattern)
        status = app.do()
        self.assertEqual((status["state"], status["thread"], status["line"]),
                         ("stopped", "(16,0,0)", 32))
        return app

    def test_the_lists(self):
        for table in "devices", "kernels", "lanes", "":
            with self.subTest(table):
                app = self.open_without(f"-cuda-info-{table}")
                app.do("warp-watch value")
                for dock in "cuda-info", "warp-watch-1", "grid-watch", "diagnosis":
                    self.assertIn(FAILURE, app.print(dock)["notice"])
                self.assertEqual(app.rows("cuda-info"), [])
                self.assertEqual(rows_by_name(app.rows("locals"))["value"], "16.5")
                app.do("focus thread 3")
                self.assertEqual(app.watch("value", "blockDim.x"), ["30", "64"])

    def test_the_stack(self):
        app = self.open_without("-stack-list-frames")
        self.assertIn(FAILURE, app.print("call-stack")["notice"])
        self.assertEqual(rows_by_name(app.rows("locals"))["value"], "16.5")
        self.assertEqual(len(app.rows("cuda-info")), 2)

    def test_the_blocks(self):
        app = self.open_core("spaces", "-cuda-info-blocks")
        self.assertEqual(app.do("next-warp", "next-warp")["block"], "(1,0,0)")

    def test_a_report_does_not_deny_the_fault(self):
        done = run_report(self, dump("out-of-bounds"),
                          debugger=rewriting(self, CUDA_GDB, "-cuda-info-lanes"))
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn(FAILURE, done.stderr)
