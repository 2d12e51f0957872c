"""--capture under Open MPI and Slurm, and with a second node."""
import signal
from pathlib import Path

from harness import build, dump
from harness.capture import CaptureCase, until
from harness.jobs import MPI_ENVIRONMENT, Slurm, build_mpi, needs_mpi
from harness.nodes import Node
from harness.recorder import driver_flags
from harness.ssh import Sshd
from harness.tools import LANEWISE_CLI

RING, COLLECTIVES = "ring.c", "collectives.c"


class JobCase(CaptureCase):
    environment = MPI_ENVIRONMENT

    def ranks(self, count):
        return [self.read(f"rank-{rank}") for rank in range(count)]

    def assert_ring_hangs(self):
        self.assert_cause("hang")
        for rank, process in enumerate(self.ranks(4)):
            self.assertEqual((process["role"], process["rank"]), ("rank", rank))
            self.assert_at(process, RING, *([("receive", "receive"), ("main", "stray")]
                                            if rank == 2 else [("main", "barrier")]))

    def assert_rank_1_left(self, end, status):
        waiting, gone = self.ranks(2)
        self.assertEqual((waiting["end"], gone["end"], gone["status"]), (None, end, status))
        self.assert_at(waiting, COLLECTIVES, ("main", "barrier"))
        self.assertNotIn("capture-2", self.names())


@needs_mpi
class OpenMpi(JobCase):
    def collectives(self, status, *arguments, **options):
        self.capture(status, "mpirun", "-n", "2", build_mpi(COLLECTIVES), *arguments, **options)

    def test_a_hang(self):
        self.capture(None, "mpirun", "-n", "4", build_mpi(RING), "hang", hang_after=1)
        self.assert_ring_hangs()
        self.assertEqual(self.processes("mpirun-*")[0]["role"], "launcher")

    def test_polling_is_a_hang(self):
        self.collectives(None, "test", hang_after=1)
        self.assert_at(self.read("rank-1"), COLLECTIVES, ("main", "test"))

    def test_a_job_that_does_nothing_but_communicate(self):
        self.collectives(0, "busy", "3", hang_after=1)
        self.assert_succeeded()

    def test_a_crash_below_a_shell(self):
        self.capture(128 + signal.SIGSEGV, "mpirun", "-n", "3", "sh", "-c", '"$0" crash; exit $?',
                     build_mpi(COLLECTIVES))
        self.assertEqual([process["end"] for process in self.ranks(3)], [None, "signal", None])
        self.assert_at(self.read("rank-1"), COLLECTIVES, ("main", "crash"))
        self.assertIn("*** Process received signal ***", self.errors)

    def test_a_rank_that_exits_with_an_error(self):
        self.collectives(3, "exit")
        self.assert_rank_1_left("exit", 3)
        self.assert_at(self.read("rank-1"), COLLECTIVES, ("main", "exit"))
        self.assertRegex(self.errors, r"Rank 1 on \S+ exited with status 3\.")

    def test_the_others_are_dumped_and_do_not_seem_to_be_the_cause(self):
        job = self.start("mpirun", "-n", "1", build("dumping.c", *driver_flags()), "wait",
                         dump("missing-bytes"), ":", "-n", "1", "sh", "-c",
                         'until [ -e "$0/go" ]; do sleep 0.1; done; exit 3', self.scratch)
        job.stdout.readline()
        (self.scratch / "go").touch()
        job.wait()
        self.finish(job, 3)
        self.assertIn("rank-0.nvcudmp", self.names())
        self.assertEqual(self.read("rank-0")["end"], None)

    def test_mpi_abort(self):
        self.collectives(4, "abort")
        self.assert_at(self.read("rank-0"), COLLECTIVES, ("main", "barrier"))
        self.assert_at(self.read("rank-1"), COLLECTIVES, ("main", "abort"))

    def test_a_rank_that_is_killed(self):
        self.collectives(128 + signal.SIGKILL, "killed")
        self.assert_rank_1_left("killed", None)


@needs_mpi
class TwoNodes(JobCase):
    """mpirun reaches the far one through ssh. That has no Lanewise, and its own process IDs."""

    environment = {**MPI_ENVIRONMENT, "OMPI_MCA_btl": "self,tcp"}

    def setUp(self):
        super().setUp()
        self.near = Node(self, "near", has_network=True)
        self.far = Node(self, "far", has_network=True, has_processes=True)
        self.near.link(self.far)
        self.far.run("mount", "-t", "tmpfs", "none", Path(LANEWISE_CLI).resolve().parent)
        self.ssh = " ".join(Sshd(self, self.far).words[:-1])

    def mpirun(self, hosts, *command, **options):
        return self.start("mpirun", "--mca", "plm_rsh_agent", self.ssh, "-H", hosts, *command,
                          before=self.near.enter, **options)

    def test_a_hang(self):
        self.finish(self.mpirun("near:2,far:2", build_mpi(RING), "hang", hang_after=1), None)
        self.assert_ring_hangs()
        self.assertEqual([process["host"] for process in self.ranks(4)],
                         ["near", "near", "far", "far"])

    def test_an_error_on_the_far_node(self):
        self.finish(self.mpirun("near,far", "-x", "LD_PRELOAD=libm.so.6", build_mpi(COLLECTIVES),
                                "exit"), 3)
        self.assert_rank_1_left("exit", 3)
        self.assertIn("Rank 1 on far exited with status 3.", self.errors)

    def test_progress_on_the_far_node_and_a_request_from_there(self):
        job = self.mpirun("far", "sh", "-c", 'echo; "$0" compute 3; "$0" print 2',
                          build("unattended.c"), hang_after=1)
        job.stdout.readline()
        self.assertEqual(self.far.run("sh", "-c", "ss -Hltnup | grep -c -e lanewise -e ld.so; :"),
                         "0\n")
        self.far.run("touch", self.folder / "gather-now")
        self.finish(job, 0)
        self.assert_cause("request")
        self.assertEqual(self.read("rank-0")["host"], "far")
        self.assertNotIn("capture-2", self.names())


@needs_mpi
class Srun(JobCase):
    @classmethod
    def setUpClass(cls):
        cls.slurm = Slurm(cls)
        cls.environment = {**MPI_ENVIRONMENT, **cls.slurm.environment}

    def test_a_hang(self):
        self.capture(None, "srun", "--mpi=pmix", "-n", "4", build_mpi(RING), "hang", hang_after=1)
        self.assert_ring_hangs()
        until(lambda: not self.slurm.list_jobs())

    def test_a_rank_that_exits_with_an_error(self):
        self.capture(None, "srun", "--mpi=pmix", "--kill-on-bad-exit", "-n", "2",
                     build_mpi(COLLECTIVES), "exit")
        self.assert_rank_1_left("exit", 3)

    def test_the_hang_after_a_crash_does_not_hide_it(self):
        self.capture(None, "srun", "-n", "2", "sh", "-c",
                     'RANK=$SLURM_PROCID; export RANK; [ $RANK = 0 ] && exec "$0" deadlock; '
                     'sleep 0.2; exec "$0" crash', build("unattended.c"), hang_after=1)
        self.assertIn("no progress", self.errors)
        self.assert_cause("signal")
        self.assertNotIn("capture-2", self.names())

    def test_a_job_that_waits_in_the_queue_does_not_hang(self):
        job = self.start("srun", "--hold", "true", hang_after=0.5)
        until(lambda: "It is left running" in job.stderr.readline())
        self.slurm.run("scontrol", "release", *self.slurm.list_jobs())
        self.finish(job, 0)
        self.assert_succeeded()
