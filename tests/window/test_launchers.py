"""How ranks are started and let in: Slurm, a second node, ssh, Python, and what can go wrong."""
import os
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

from harness import HOST_DEBUGGER, PROGRAMS, CliCase, build, line_of
from harness.jobs import MPI_ENVIRONMENT, Slurm, build_mpi, needs_mpi
from harness.nodes import Node
from harness.processes import descendants, is_alive
from harness.ranks import line, open_ring, pids, places, run_ring_to, values
from harness.recorder import driver_flags
from harness.ssh import Sshd

START, LOOP = line("start"), line("loop")


@needs_mpi
class Launchers(CliCase):
    def test_slurm(self):
        slurm = Slurm(self)
        app = run_ring_to(self, "start", launcher="srun -n 3 --mpi=pmix", env=slurm.environment)
        self.assertEqual(values(app, "offset"), ["100", "108", "116"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertIn("token 3", app.print("terminal")["text"])

        app.do(f"break ring.c:{START}", "start")
        ranks = pids(app)
        self.assertEqual(len(slurm.list_jobs()), 1)
        app.do("stop")
        app.until(lambda: (slurm.list_jobs(), any(map(is_alive, ranks))), ([], False))

    def test_a_job_behind_ssh(self):
        server = Sshd(self, Node(self, "login"))
        variables = {**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": self.folder}
        launcher = ["env", *(f"{name}={value}" for name, value in variables.items()), "mpirun"]
        app = self.start("--via", f"{server.command} env LANEWISE_SHARED_DIR={self.folder}",
                         "--debugger", HOST_DEBUGGER,
                         "--launcher", shlex.join([*launcher, "-n", "3"]), build_mpi("ring.c"))
        app.do(f"break ring.c:{START}", "start", "step-over")
        self.assertEqual([(row["host"], row["line"]) for row in app.rows("ranks")],
                         [("login", LOOP)] * 3)
        self.assertEqual(values(app, "offset"), ["100", "108", "116"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertIn("token 3", app.print("terminal")["text"])

    def test_a_launcher_that_takes_a_python_script(self):
        """As torchrun does, it runs what it is given with its own Python and options."""
        app = self.start("--debugger", HOST_DEBUGGER, "--ranks", "0-2",
                         "--launcher", f"mpirun -n 4 {os.path.realpath('/usr/bin/python3')} -uO",
                         PROGRAMS / "rank_words.py", "a b",
                         env={**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": self.folder})
        app.do("start &")
        for rank in range(4):
            app.until(lambda: f"{rank} 1 ['a b']" in app.print("terminal")["text"])

        wait, odd, call = (line_of("rank_words.py", name) for name in ("wait", "odd", "call"))
        app.do("break-all")
        self.assertEqual(places(app), [wait, odd, wait, "not-debugged"])
        self.assertEqual([(branch["ranks"], [frame["line"] for frame in branch["frames"]])
                          for branch in app.print("ranks")["stacks"] if branch["kind"] == "python"],
                         [([0, 1, 2], []), ([1], [odd]), ([0, 2], [call, wait])])

    def test_a_wrapper_script_runs_to_its_end(self):
        script = self.folder / "wrap"
        script.write_text(f"#!/bin/sh\n{build_mpi('ring.c')}\nsleep 0.5\necho wrapped\n")
        script.chmod(0o755)
        app = self.start("--debugger", HOST_DEBUGGER, "--launcher", "mpirun -n 2", script,
                         env={**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": self.folder})
        app.do(f"break ring.c:{START}", "start")
        self.assertEqual(places(app), [START] * 2)
        app.do("continue")
        self.assertEqual(app.print("terminal")["text"].count("wrapped"), 2)

    def test_without_debugging(self):
        app = open_ring(self)
        status = app.do(f"break ring.c:{START}", "start-without-debugging")
        self.assertEqual(status["state"], "exited")
        self.assertIn("token 6", app.print("terminal")["text"])
        app.do("start")
        self.assertEqual(places(app), [START] * 4)

    def test_a_choice_of_no_rank(self):
        status = open_ring(self, options=["--ranks", "7"]).do("start")
        self.assertEqual(status["state"], "exited")
        self.assertIn("the job had ranks 0-3, and the choice was 7", status["banner"])

    def test_errors_of_the_launcher(self):
        for launcher, folder, cause in [
                ("mpirun --nonsense", self.folder, "unknown option"),
                ("mpirun -n 4096 --nooversubscribe", self.folder, "oversubscri|enough slots"),
                ("no-such-launcher", self.folder, "no-such-launcher: No such file"),
                ("true", self.folder, "“true” ended with code 0, and started no rank"),
                ("mpirun", self.folder / "gone", "gone: No such file.*LANEWISE_SHARED_DIR")]:
            with self.subTest(launcher):
                done = self.script(["start"], "--debugger", HOST_DEBUGGER, "--launcher", launcher,
                                   build_mpi("ring.c"),
                                   env={**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": folder})
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, cause)

    def test_a_shared_gpu(self):
        program = build("count.c", *driver_flags("-g", "-Wl,--no-as-needed"))
        for gpus, is_shared in ("0", True), ("0,1", False):
            app = self.start("--debugger", HOST_DEBUGGER, "--launcher", "mpirun -n 2", program,
                             env={**MPI_ENVIRONMENT, "LANEWISE_SHARED_DIR": self.folder,
                                  "CUDA_VISIBLE_DEVICES": gpus})
            status = app.do("step-into")
            for text in status["banner"], app.print("ranks")["summary"]:
                self.assertEqual("shared among ranks 0 and 1" in (text or ""), is_shared, text)


@needs_mpi
class TwoNodes(CliCase):
    """Open MPI starts its daemon on the second node through a script that enters it."""

    def setUp(self):
        super().setUp()
        self.head = Node(self, "head", has_network=True)
        self.other = Node(self, "other", has_network=True)
        self.head.link(self.other)
        remote_shell = self.folder / "enter"
        remote_shell.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(self.other.enter)} sh -c "$*"')
        remote_shell.chmod(0o755)
        variables = {**MPI_ENVIRONMENT, "OMPI_MCA_btl": "self,tcp",
                     "OMPI_MCA_plm_rsh_agent": remote_shell, "LANEWISE_SHARED_DIR": self.folder}
        self.app = self.start(
            "--via", shlex.join(self.head.enter), "--debugger", HOST_DEBUGGER, "--launcher",
            f"mpirun -n 4 --host localhost:2,{self.other.address}:2", build_mpi("ring.c"),
            env=variables)
        self.app.do(f"break ring.c:{START}", "start")

    def test_ranks_on_both(self):
        app = self.app
        self.assertEqual([(row["host"], row["line"]) for row in app.rows("ranks")],
                         [("head", START)] * 2 + [("other", START)] * 2)
        app.do("rank 3", "step-over")
        self.assertEqual(app.watch("offset"), ["124"])
        self.assertEqual(app.do("continue")["state"], "exited")
        self.assertIn("token 6", app.print("terminal")["text"])

    def test_a_node_that_falls_silent(self):
        app = self.app
        far = pids(app)[2:]
        link = self.other.run("ip", "-o", "link", "show", "type", "veth").split()[1].split("@")[0]
        self.other.run("ip", "link", "set", link, "down")
        app.until(lambda: places(app), [START, START, "lost", "lost"])
        app.do("step-over")
        self.assertEqual(places(app), [LOOP, LOOP, "lost", "lost"])
        app.until(lambda: any(map(is_alive, far)), False)


class Authentication(CliCase):
    """A launcher of one rank, which stays while the test connects to the job."""

    def setUp(self):
        super().setUp()
        self.app = self.start("--debugger", HOST_DEBUGGER, "--launcher", "env RANK=0",
                              build("count.c"), env={"LANEWISE_SHARED_DIR": self.folder})
        self.app.do("step-into")
        self.job, = self.folder.glob(".lanewise-job-*")
        self.key = (self.job / "rendezvous").read_bytes()[:32]

    def start_rank(self, folder):
        rank = subprocess.Popen([folder / "lanewise-rank"], env={"RANK": "1"}, text=True,
                                stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(rank.__exit__, None, None, None)
        self.addCleanup(rank.kill)
        return rank

    def test_the_key_is_private(self):
        self.assertEqual(self.job.stat().st_mode & 0o777, 0o700)
        for pid in descendants(self.app.process.pid):
            for entry in "cmdline", "environ":
                text = Path(f"/proc/{pid}/{entry}").read_bytes()
                self.assertFalse(self.key in text or self.key.hex().encode() in text)

    def test_only_a_rank_with_the_key_is_let_in(self):
        copy = shutil.copytree(self.job, self.folder / "copy")
        rendezvous = bytearray((copy / "rendezvous").read_bytes())
        rendezvous[0] ^= 1
        (copy / "rendezvous").chmod(0o600)
        (copy / "rendezvous").write_bytes(rendezvous)
        self.assertIn("cannot connect", self.start_rank(copy).communicate()[1])
        self.assertEqual(len(places(self.app)), 1)

        self.start_rank(self.job)
        self.app.until(lambda: [row["state"] for row in self.app.rows("ranks")], ["stopped"] * 2)

    def test_a_stranger_gets_only_a_challenge(self):
        port = int.from_bytes((self.job / "rendezvous").read_bytes()[96:98], "big")
        with socket.create_connection(("127.0.0.1", port)) as silent, \
                socket.create_connection(("127.0.0.1", port)) as stranger:
            stranger.sendall(bytes(64))
            self.assertEqual(len(stranger.makefile("rb").read()), 32)
            self.assertEqual(len(silent.recv(64)), 32)
            self.assertEqual(self.app.do("step-over")["state"], "stopped")
        self.assertEqual(len(places(self.app)), 1)
