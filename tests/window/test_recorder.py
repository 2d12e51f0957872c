"""The recorder, against a stand-in driver. The expected values come from driver_calls.c."""
import json
import re
import resource
import shutil
import signal
import subprocess
import sys

from harness import (CUDA_GDB, HOST_DEBUGGER, PROGRAMS, CliCase, build, dump, line_of,
                     needs_cuda_gdb)
from harness.info import page
from harness.recorder import (IN, OUT, at, driver_flags, library, listed, recorded_environment,
                              stand_in_driver)

SOURCE = "driver_calls.c"
SMALL_FILE = {"LANEWISE_RECORDER_LIMIT": str(256 << 10)}


def line(marker):
    return at(SOURCE, marker)


def program(*flags):
    return build(SOURCE, *driver_flags(*flags))


class RecorderCase(CliCase):
    def stop_at(self, marker, *arguments, flags=(), env=None):
        app = self.start("--debugger", HOST_DEBUGGER, program(*flags), *arguments, env=env)
        self.assertEqual(app.do(f"break {line(marker)}", "start")["state"], "stopped")
        return app


class Lists(RecorderCase):
    def test_every_kind(self):
        app = self.stop_at("listed", "kinds")
        self.assertEqual(listed(app, "allocations", "Allocation", "Size", "Kind", "Status",
                                "Source", "Freed At"), [
            ("1", str(4 << 20), "Device", "Freed", line("allocate_in"), line("free_in")),
            ("2", "1000", "Device", "Allocated", line("allocate_out"), ""),
            ("3", "300", "Managed", "Allocated", line("managed"), ""),
            ("4", "400", "Async", "Freed", line("async"), line("free_async")),
            ("5", "500", "Host", "Allocated", line("host"), ""),
            ("6", "4096", "Mapped", "Freed", line("mapped"), line("unmap")),
            ("7", "4096", "Mapped", "Freed", f"{SOURCE}:{line_of(SOURCE, 'mapped') + 1}",
             line("unmap"))])
        self.assertIsNone(app.print("cuda-info").get("notice"))
        self.assertEqual(listed(app, "allocations", "Address", where="Size == 1000"), [(hex(OUT),)])
        self.assertEqual(listed(app, "launches", "Launch", "Name", "gridDim", "blockDim", "Stream",
                                "Dynamic Shared", "Arguments", "Source"), [
            ("1", "scale", "(4,2,1)", "(32,1,1)", "Default", "64", f"{IN:#x}, {OUT:#x}, 32, 1.5",
             line("launch")),
            ("2", "idle", "(1,1,1)", "(8,8,1)", "1", "0", "", line("second")),
            ("3", "scale", "(4,2,1)", "(64,1,1)", "1", "64", f"{IN:#x}, {OUT:#x}, 64, 1.5",
             line("launch"))])
        self.assertEqual(listed(app, "streams", "Stream", "Status", "Launches", "Priority",
                                "Non-Blocking", "Source", "Destroyed At"), [
            ("1", "Destroyed", "2", "-2", "Yes", line("stream"), line("destroy_stream")),
            ("Default", "Active", "1", "", "", "", "")])
        self.assertEqual(listed(app, "modules", "Name", "Status", "Functions", "Source"),
                         [("driver_calls", "Loaded", "2", line("load"))])
        self.assertEqual(listed(app, "functions", "Name", "Module", "Parameters", "Launches"),
                         [("scale", "1", "4", "2"), ("idle", "1", "0", "1")])

        app.do("step-over")
        self.assertEqual(listed(app, "functions", "Status"), [("Unloaded",)] * 2)

    def test_a_graph_counts_its_kernels_and_keeps_their_earlier_arguments(self):
        app = self.stop_at("end", "graph")
        self.assertEqual(listed(app, "graphs", "Graph", "Nodes", "Kernels", "Launches", "Source"),
                         [("1", "2", "2", "2", line("instantiate"))])
        self.assertEqual(listed(app, "launches", "Launch", "Graph", "Arguments", "Captured At",
                                where='Name == "scale"'), [
            ("1", "1", f"{IN:#x}, {OUT:#x}, 16, 1.5", line("launch")),
            ("3", "1", f"{OUT:#x}, {OUT:#x}, 7, 2", line("set_node")),
            ("5", "", f"{IN:#x}, {OUT:#x}, 32, 1.5", "")])
        self.assertEqual(listed(app, "allocations", "Kind", "Status", where="Size == 123"),
                         [("Graph", "Allocated")])
        self.assertIsNone(app.print("cuda-info").get("notice"))

    def test_functions_that_are_looked_up_and_one_that_is_unknown(self):
        app = self.stop_at("looked_up", "lookups")
        self.assertEqual(listed(app, "allocations", "Size", "Source")[2:],
                         [("10", line("by_dlsym")), ("20", line("by_lookup"))])
        self.assertRegex(app.print("cuda-info")["notice"], "may be incomplete.*cuMemAllocLater")
        self.assertEqual(listed(app, "launches", "Stream", "Source"),
                         [("Per-Thread", line("per_thread"))])

    def test_a_reset_frees_everything(self):
        app = self.stop_at("end", "reset")
        self.assertEqual(listed(app, "allocations", "Status", "Freed At"),
                         [("Freed", line("reset"))] * 2)

    def test_inlined_calls_and_odd_frames_in_an_optimised_build(self):
        app = self.stop_at("end", "frames", flags=["-g", "-O2"])
        in_main, in_fiber = (stack.split(" ← ") for stack, in listed(app, "launches", "Stack"))
        self.assertEqual(in_main, [line("launch"), line("odd_frame"), line("call_frames")])
        self.assertEqual(in_fiber[:2], [line("launch"), line("in_fiber")])

    def test_a_long_run_keeps_what_is_alive_and_what_is_recent(self):
        app = self.stop_at("looped", "churn", "20000", env=SMALL_FILE)
        self.assertEqual(listed(app, "allocations", "Allocation", "Source", where="Size == 1000"),
                         [("2", line("allocate_out"))])
        launches = listed(app, "launches", "Launch", "blockDim", "Source")
        self.assertTrue(100 < len(launches) < 2000, len(launches))
        self.assertEqual(launches, [(str(turn + 1), f"({1 + turn % 1000},1,1)", line("launch"))
                                    for turn in range(20000 - len(launches), 20000)])
        self.assertIn("no longer listed", app.print("cuda-info")["notice"])

    def test_a_free_outlasts_many_launches(self):
        app = self.stop_at("looped", "launches", "20000", env=SMALL_FILE)
        self.assertEqual(listed(app, "allocations", "Freed At"), [(line("early_free"),), ("",)])

    def test_too_much_that_is_alive_switches_it_off(self):
        app = self.stop_at("looped", "leak", "20000", env=SMALL_FILE)
        self.assertIn("switched itself off", page(app, "allocations")["notice"])

    def test_python(self):
        script = "driver_calls.py"
        app = self.start("--debugger", HOST_DEBUGGER, sys.executable, PROGRAMS / script,
                         stand_in_driver())
        app.do("start")
        self.assertEqual(listed(app, "allocations", "Allocation", "Size", "Kind", "Source",
                                "Freed At"), [
            ("1", "11", "Device", "é11.py:12", ""), ("2", "12", "Device", "é12.py:13", ""),
            ("3", "4096", "Device", at(script, "allocate"), ""),
            ("1", "512", "Tensor", at(script, "tensor"), at(script, "drop_tensor"))])


class Debugging(RecorderCase):
    def test_steps_and_breakpoints_never_end_in_it(self):
        app = self.stop_at("allocate_in")
        status = app.do("just-my-code off", "break dispatch", "break prepare", "step-into")
        self.assertEqual((status["function"], status["line"]),
                         ("main", line_of(SOURCE, "allocate_out")))

    def test_it_can_be_turned_off(self):
        app = self.stop_at("end")
        self.assertEqual(page(app, "allocations")["total"], 2)
        app.do("recorder off", "restart")
        self.assertIn("Turn on Record CUDA Calls", page(app, "allocations")["notice"])

    def test_a_configuration_can_turn_it_off(self):
        (self.folder / "lanewise.json").write_text(json.dumps({"version": 1, "configurations": [
            {"name": "Plain", "program": str(program()), "no_recorder": True}]}))
        app = self.start("--debugger", HOST_DEBUGGER, self.folder)
        app.do("approve-all", f"break {line('end')}", "start")
        self.assertIn("This run is not recorded", page(app, "allocations")["notice"])

    def test_a_static_program_is_left_alone(self):
        app = self.run_to("count.c", "print", flags=["-g", "-static"])
        self.assertIn("linked dynamically", page(app, "allocations")["notice"])

    def test_address_sanitizer(self):
        app = self.stop_at("end", flags=["-g", "-fsanitize=address"])
        self.assertEqual(listed(app, "allocations", "Source"),
                         [(line("allocate_in"),), (line("allocate_out"),)])

    def test_a_rebuilt_program_gives_no_lines(self):
        copy = shutil.copy(program(), self.folder / "program")
        app = self.start("--debugger", HOST_DEBUGGER, copy)
        app.do(f"break {line('end')}", "start")
        shutil.copy(program("-g", "-O2"), self.folder / "new").replace(copy)
        self.assertEqual(listed(app, "allocations", "Source"), [("program",)] * 2)

    def test_its_files_are_private_and_go_with_the_run(self):
        app = self.stop_at("end", env={"TMPDIR": str(self.folder)})
        record, = self.folder.glob("*/*.lwrec")
        self.assertEqual([path.stat().st_mode & 0o777 for path in (record.parent, record)],
                         [0o700, 0o600])
        app.do("stop")
        self.assertFalse(record.parent.exists())


class WithoutDebugger(CliCase):
    def run_program(self, *arguments, env=None, **options):
        done = subprocess.run([program(), *arguments], env=env, stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.DEVNULL, timeout=60, **options)
        return done.returncode, done.stdout

    def run_recorded(self, *arguments, variables=(), **options):
        env = recorded_environment(self.folder, **{"LANEWISE_RECORDER_RESTORE": "",
                                                   **dict(variables)})
        return self.run_program(*arguments, env=env, **options)

    def open_record(self, record):
        record.rename(self.folder / "any.lwrec")
        (self.folder / "any.nvcudmp").symlink_to(dump("diverge-low"))
        return self.start("--debugger", CUDA_GDB, "--core", self.folder / "any.nvcudmp")

    def test_the_program_does_the_same(self):
        for scene in "kinds", "graph", "lookups", "frames", "surroundings", "system":
            with self.subTest(scene):
                self.assertEqual(self.run_recorded(scene), self.run_program(scene))

    def test_the_users_own_preload_is_called_and_is_all_that_the_program_sees(self):
        own = build("own_preload.c", "-shared", "-fPIC")
        expected = self.run_program("surroundings", env={"LD_PRELOAD": own})
        self.assertRegex(expected[1], r"(?s)allocating 1000\n.*descriptor 10\d\d.*LD_PRELOAD")
        self.assertEqual(self.run_recorded("surroundings", variables={
            "LD_PRELOAD": f"{library()}:{own}", "LANEWISE_RECORDER_RESTORE": f"LD_PRELOAD={own}"}),
            expected)
        self.assertEqual(len(list(self.folder.glob("*.lwrec"))), 1)

    def test_a_failure_of_its_own_changes_nothing(self):
        def limit_files(size):
            return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        scene = "churn", "9000"
        expected = self.run_program(*scene)
        self.assertEqual(self.run_recorded(*scene, preexec_fn=limit_files(0)), expected)
        self.assertEqual(self.run_recorded(*scene, preexec_fn=limit_files(600_000)), expected)
        self.assertEqual(self.run_recorded(*scene, variables={
            "LANEWISE_RECORDER_FOLDER": str(self.folder / "missing")}), expected)

    def test_the_file_is_bounded(self):
        self.run_recorded("churn", "100000", variables=SMALL_FILE)
        record, = self.folder.iterdir()
        self.assertLessEqual(record.stat().st_size, 256 << 10)

    def test_it_needs_only_an_old_libc(self):
        headers = subprocess.check_output(["objdump", "-p", library()], text=True)
        self.assertCountEqual(re.findall(r"NEEDED +(\S+)", headers), ["libc.so.6", "libdl.so.2"])
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))), 17)

    @needs_cuda_gdb
    def test_threads_signals_and_forks(self):
        self.assertEqual(self.run_recorded("threads"), self.run_program("threads"))
        records = sorted(self.folder.glob("*.lwrec"),
                         key=lambda path: len(path.read_bytes().rstrip(b"\0")))
        self.assertEqual(len(records), 5)
        app = self.open_record(records[-1])
        self.assertEqual(listed(app, "launches", "Launch", "blockDim"),
                         [(str(number), "(32,1,1)") for number in range(1, 1801)])
        self.assertEqual(listed(app, "allocations", "Size"), [(str(4 << 20),), ("1000",)])

    @needs_cuda_gdb
    def test_the_file_survives_a_kill(self):
        self.assertEqual(self.run_recorded("crash")[0], -signal.SIGKILL)
        app = self.open_record(next(self.folder.glob("*.lwrec")))
        self.assertEqual(listed(app, "launches", "Name", "Source"), [("scale", line("launch"))])
