"""OpenSSH’s server, with keys and settings of its own."""
import getpass
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from .processes import loopback_address, spawn
from .tools import FETCHED

SSHD = shutil.which("sshd",
                    path=f"{os.environ['PATH']}:/usr/sbin:{FETCHED}/openssh-server/usr/sbin")


def signal_command(app, word, number):
    command, = (pid for pid in app.children() if word in Path(f"/proc/{pid}/cmdline").read_text())
    os.kill(command, number)


def cut_link(app):
    """Has the slow_link.py that Lanewise runs drop everything from now on."""
    signal_command(app, "slow_link.py", signal.SIGUSR1)


def kill_ssh(app):
    signal_command(app, "ssh\0-F", signal.SIGKILL)


class Sshd:
    """server = Sshd(case); then server.command is an ssh command line that logs in, as a string,
    and server.words the same as a list. The host is called “far”.

    It listens on loopback, or in a Node on that node’s address if it has one. settings are more
    lines for the server. With a passphrase, or if it is not known, the client has to ask."""

    def __init__(self, case, node=None, settings="", passphrase="", is_known=True):
        if not (SSHD and shutil.which("ssh")):
            raise unittest.SkipTest("OpenSSH is not installed")
        self.folder = folder = Path(tempfile.mkdtemp(prefix="lanewise-ssh-"))
        case.addCleanup(shutil.rmtree, folder)
        host, port = loopback_address().split(":")
        host = node and node.address or host

        for key, phrase in ("host", ""), ("user", passphrase):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", phrase, "-f", folder / key],
                           check=True)
        (folder / "known").write_text(f"far {(folder / 'host.pub').read_text()}" * is_known)
        (folder / "server").write_text("\n".join([
            settings, f"ListenAddress {host}:{port}", f"HostKey {folder}/host", "PidFile none",
            f"AuthorizedKeysFile {folder}/user.pub", "StrictModes no", "UsePAM no",
            "PasswordAuthentication no", "PermitUserRC no", "MaxStartups 100", ""]))
        (folder / "client").write_text("\n".join([
            f"HostName {host}", f"Port {port}", f"User {getpass.getuser()}", "HostKeyAlias far",
            f"IdentityFile {folder}/user", "IdentitiesOnly yes", "IdentityAgent none",
            f"UserKnownHostsFile {folder}/known", "GlobalKnownHostsFile /dev/null",
            "UpdateHostKeys no", "KexAlgorithms curve25519-sha256", ""]))

        self.process = spawn(case, *(node.enter if node else []), *self.make_room(), SSHD, "-D",
                             "-e", "-f", folder / "server")
        said = []
        while "Server listening" not in (line := self.process.stdout.readline()):
            said.append(line)
            assert line, f"sshd has ended: {said}"
        self.words = ["ssh", "-F", str(folder / "client"), "far"]
        self.command = shlex.join(self.words)

    def make_room(self):
        """As root it needs a folder and a user that only the system’s service may have made."""
        users = Path("/etc/passwd").read_text()
        if os.geteuid() != 0 or (os.path.isdir("/run/sshd") and "\nsshd:" in users):
            return []
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode != 0:
            raise unittest.SkipTest("sshd needs /run/sshd, or the right to make a namespace")
        (self.folder / "users").write_text(users + "sshd:x:65533:65533::/run/sshd:/bin/false\n")
        return ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o mode=755 none /run && '
                'mkdir /run/sshd && mount --bind "$0" /etc/passwd && exec "$@"',
                self.folder / "users"]
