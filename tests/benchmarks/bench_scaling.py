"""Ten times the watches, breakpoints, source files and threads."""
import statistics
import subprocess
import time

from harness import HOST_DEBUGGER, Case
from harness.processes import megabytes

STEPS = 15


def time_lines(app, *lines):
    start = time.perf_counter()
    app.do(*lines)
    return (time.perf_counter() - start) * 1000


def time_step(app):
    return statistics.median(app.do("step-over")["ms"] for _ in range(STEPS))


class Scaling(Case):
    def compare(self, things, count, work):
        """work(count) gives a window, and its times in milliseconds by name."""
        figures = []
        for amount in count, 10 * count:
            app, times = work(amount)
            figures.append({**{f"{name}, ms": value for name, value in times.items()},
                            "own memory, MB": megabytes(app.process.pid)})
            self.finish(app)
        for name, few in figures[0].items():
            many = figures[1][name]
            print(f"# {count} and {10 * count} {things}, {name}: {few:.1f} and {many:.1f}, "
                  f"ratio {many / few:.1f} (goal: at most 10)", flush=True)

    def open_generated(self, n_files, n_lines):
        """A program that never calls the one function of each file. Each line from 2 has code."""
        paths = [self.folder / f"part{n}.c" for n in range(n_files)]
        for path in paths:
            path.write_text(f"void {path.stem} (int x) {{\n" + "  x++;\n" * n_lines + "}\n")
        main, program = self.folder / "main.c", self.folder / "program"
        main.write_text("int main (void) {\n  for (int x = 0;;)\n" + "  {x++;\n  x--;}\n}\n")
        subprocess.run(["cc", "-g", "-o", program, main, *paths], check=True)
        return self.start("--debugger", HOST_DEBUGGER, program), paths

    def test_watches(self):
        def work(count):
            app = self.run_to("values.cpp", "fill")
            adding = time_lines(app, *(f"watch big[{n}] + i" for n in range(count)))
            self.assertEqual(len(app.rows("watch-1")), count)
            return app, {"adding them": adding, "a step": time_step(app)}

        self.compare("watches", 5, work)

    def test_breakpoints(self):
        def work(count):
            app, (path,) = self.open_generated(1, count)
            app.do(f"go-to {path}:1", "show breakpoints")
            adding = time_lines(app, *(f"break {path}:{2 + n}" for n in range(count)))
            times = {"adding them": adding, "starting": time_lines(app, "run-to main.c:3"),
                     "a step": time_step(app)}
            self.assertEqual(len(app.rows("breakpoints")), count)
            times["deleting them"] = time_lines(app, "delete-breakpoints", "step-over")
            return app, times

        self.compare("breakpoints", 50, work)

    def test_source_files(self):
        def work(count):
            app, paths = self.open_generated(count, 100)
            starting = time_lines(app, "run-to main.c:3")
            opening = time_lines(app, *(f"go-to {path}:1" for path in paths))
            return app, {"starting": starting, "opening them": opening, "a step": time_step(app)}

        self.compare("source files", 20, work)

    def test_threads(self):
        def work(count):
            app = self.run_to("stacks.c", "started", "threads", str(count))
            self.assertEqual(len(app.rows("threads")), count + 1)
            return app, {"a step": time_step(app)}

        self.compare("threads", 30, work)
