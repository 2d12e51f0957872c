"""Real launchers: Open MPI, and a Slurm of one node that a test starts for itself."""
import getpass
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from .processes import loopback_address
from .tools import PROGRAMS, cached

SYSTEM_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"

needs_mpi = unittest.skipUnless(shutil.which("mpirun") and shutil.which("mpicc"),
                                "Open MPI is not installed")

# Ranks may outnumber the cores, give up theirs while they wait, and use shared memory alone.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "OMPI_MCA_osc": "sm",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",  # for Open MPI 5
}


def build_mpi(name):
    """Compiles a C file of tests/programs with mpicc, for debugging."""
    source = PROGRAMS / name
    return cached(source.stem, b"mpicc" + bytes(source) + source.read_bytes(), lambda path:
                  subprocess.run(["mpicc", "-g", "-O0", source, "-o", path], check=True))


class Slurm:
    """slurm = Slurm(case); then run srun with slurm.environment added to its own. The node has 16
    processors, whatever the machine has. `srun --mpi=pmix` starts a program of Open MPI's.

    A class, in setUpClass(), can stand for the case."""

    CONFIGURATION = """
        ClusterName=test
        SlurmctldHost=localhost(127.0.0.1)
        SlurmctldPort={controller_port}
        SlurmdPort={node_port}
        CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
        SlurmUser={user}
        SlurmdUser={user}
        AuthInfo=socket={folder}/munge.socket
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        TmpFS={folder}
        MailProg=/bin/true
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SlurmdParameters=config_overrides
        KillWait=2
        NodeName=localhost NodeAddr=127.0.0.1 CPUs=16
        PartitionName=test Nodes=localhost Default=YES OverSubscribe=FORCE
    """

    def __init__(self, case):
        self.add_cleanup = case.addClassCleanup if isinstance(case, type) else case.addCleanup
        if not all(shutil.which(tool, path=SYSTEM_PATH)
                   for tool in ("munged", "slurmctld", "slurmd", "srun")):
            raise unittest.SkipTest("Slurm is not installed")
        if subprocess.run(["unshare", "--uts", "true"], capture_output=True).returncode != 0:
            raise unittest.SkipTest("Slurm’s daemons need the right to make a namespace")

        self.folder = Path(tempfile.mkdtemp(prefix="lanewise-slurm-"))
        self.add_cleanup(shutil.rmtree, self.folder)
        self.environment = {"SLURM_CONF": str(self.folder / "slurm.conf")}
        self.configure()

        self.start("munged", "--foreground", "--force", *(
            f"--{option}={self.folder}/munge.{option.removesuffix('-file')}"
            for option in ("socket", "key-file", "pid-file", "seed-file")))
        self.until((self.folder / "munge.socket").exists)
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D")
        self.until(lambda: self.run("sinfo", "--noheader", "--format=%t") == "idle")
        self.add_cleanup(self.cancel_jobs)

    def configure(self):
        ports = [loopback_address().split(":")[1] for _ in range(2)]
        (self.folder / "slurm.conf").write_text(self.CONFIGURATION.format(
            folder=self.folder, user=getpass.getuser(), controller_port=ports[0],
            node_port=ports[1]))
        (self.folder / "munge.key").touch(0o600)
        (self.folder / "munge.key").write_bytes(os.urandom(128))
        (self.folder / "spool").mkdir()

    def start(self, *command):
        """The daemons listen at the address of the host's name, so there that is localhost."""
        with open(self.folder / "log", "a") as log:
            daemon = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", "unshare", "--uts", "sh", "-c",
                 'hostname localhost && exec "$@"', "sh", *command],
                env={**os.environ, **self.environment, "PATH": SYSTEM_PATH},
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.add_cleanup(daemon.wait)
        self.add_cleanup(daemon.kill)

    def until(self, probe):
        deadline = time.monotonic() + 60
        while not probe():
            assert time.monotonic() < deadline, (self.folder / "log").read_text()
            time.sleep(0.1)

    def run(self, *command):
        """The output of one of Slurm's commands."""
        return subprocess.run(command, env={**os.environ, **self.environment}, text=True,
                              capture_output=True).stdout.strip()

    def list_jobs(self):
        return self.run("squeue", "--noheader", "--format=%i").split()

    def cancel_jobs(self):
        if jobs := self.list_jobs():
            self.run("scancel", *jobs)
            self.until(lambda: not self.list_jobs())
