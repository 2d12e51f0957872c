"""Second machines, made of namespaces."""
import itertools
import subprocess
import unittest

from .processes import spawn


class Node:
    """node = Node(case, "far"); then node.enter + [...] is a command that runs there.

    It has its own host name and mounts. With has_processes it has its own process IDs and /proc,
    like a container; with has_network, only its own loopback until link() gives it more."""

    numbers = itertools.count(1)

    def __init__(self, case, name, has_processes=False, has_network=False):
        options = ["--mount", "--uts", *["--net"] * has_network,
                   *["--pid", "--kill-child", "--mount-proc"] * has_processes]
        if subprocess.run(["unshare", *options, "true"], capture_output=True).returncode != 0:
            raise unittest.SkipTest("a second machine needs the right to make namespaces")

        # As the first process there, it has to collect those that lose their parents.
        self.holder = spawn(case, "unshare", *options, "python3", "-c", "; ".join([
            "import signal, socket, sys", "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
            f"socket.sethostname({name!r})", "print(flush=True)", "sys.stdin.read()"]))
        self.holder.stdout.readline()
        spaces = f"/proc/{self.holder.pid}/ns"
        self.name = name
        self.address = None
        self.enter = ["nsenter", f"--mount={spaces}/mnt", f"--uts={spaces}/uts",
                      *[f"--net={spaces}/net"] * has_network,
                      *[f"--pid={spaces}/pid_for_children"] * has_processes]
        if has_network:
            self.run("ip", "link", "set", "lo", "up")

    def run(self, *command):
        """Returns what the command prints there."""
        return subprocess.run([*self.enter, *command], check=True, stdout=subprocess.PIPE,
                              text=True).stdout

    def mount(self, source, target):
        """There, the folder target then holds what source holds here."""
        self.run("mount", "--bind", source, target)

    def link(self, other):
        """Joins two nodes that have networks, and gives each an address."""
        number = next(self.numbers)
        self.run("ip", "link", "add", f"link{number}", "type", "veth", "peer", "name",
                 f"link{number}", "netns", str(other.holder.pid))
        for host, node in enumerate([self, other], 1):
            node.address = f"10.77.{number}.{host}"
            node.run("ip", "address", "add", f"{node.address}/24", "dev", f"link{number}")
            node.run("ip", "link", "set", f"link{number}", "up")
