#include "agent/lw-launch-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define AGENT_FILE "lanewise-agent"
#define SCRIPT_FILE "lanewise-rank"
/* NFS keeps a program's file until its last process has ended. */
#define MAX_REMOVAL_SECONDS 10

/* Both sh and Python run this, since torchrun and its like take a script for Python. */
static const char script[] =
    "#!/bin/sh\n"
    "''''exec \"${0%/*}/" AGENT_FILE "\" --rank -- \"$@\" #'''\n"
    "import os, sys\n"
    "agent = os.path.dirname(sys.argv[0]) + '/" AGENT_FILE "'\n"
    "options = getattr(sys, 'orig_argv', [])[1:-len(sys.argv)]\n"
    "os.execv(agent, [agent, '--rank', sys.executable, *options, '--', *sys.argv[1:]])\n";

static bool
write_file (int folder, const char *name, mode_t mode, const void *bytes, size_t size)
{
  int fd = openat (folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  bool is_written;

  if (fd < 0)
    return false;
  /* A short write does not say why. */
  errno = ENOSPC;
  is_written = write (fd, bytes, size) == (ssize_t) size;
  return close (fd) == 0 && is_written;
}

static bool
copy_agent (int folder)
{
  int fd = open ("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  struct stat file = { 0 };
  void *bytes;
  bool is_copied;

  if (fd < 0)
    return false;
  fstat (fd, &file);
  bytes = mmap (NULL, (size_t) file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
  close (fd);
  if (bytes == MAP_FAILED)
    return false;
  is_copied = write_file (folder, AGENT_FILE, S_IRWXU, bytes, (size_t) file.st_size);
  munmap (bytes, (size_t) file.st_size);
  return is_copied;
}

bool
lw_launch_folder_remove (const char *folder)
{
  static const char *const names[] = { LW_RENDEZVOUS_FILE, SCRIPT_FILE, AGENT_FILE };
  int fd = open (folder, O_DIRECTORY | O_CLOEXEC);

  if (fd < 0)
    return true;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    unlinkat (fd, names[i], 0);
  close (fd);
  return rmdir (folder) == 0;
}

/* The end of a pipe comes however this process ends. */
static bool
start_janitor (const char *folder)
{
  int lifeline[2];
  pid_t pid;

  if (pipe2 (lifeline, O_CLOEXEC) != 0 || (pid = fork ()) < 0)
    return false;
  if (pid > 0)
    return close (lifeline[0]) == 0;

  setsid ();
  dup2 (lifeline[0], STDIN_FILENO);
  closefrom (STDOUT_FILENO);
  while (read (STDIN_FILENO, &(char){ 0 }, 1) > 0)
    ;
  for (int i = 0; i < MAX_REMOVAL_SECONDS && !lw_launch_folder_remove (folder); i++)
    sleep (1);
  _exit (EXIT_SUCCESS);
}

/* On a cluster the nodes nearly always share the home folder. One without a home has one node. */
static const char *
choose_parent (void)
{
  const char *chosen = getenv ("LANEWISE_SHARED_DIR");
  const char *home = getenv ("HOME");

  if (chosen != NULL && *chosen != '\0')
    return chosen;
  return home != NULL && access (home, W_OK) == 0 ? home : P_tmpdir;
}

bool
lw_launch_folder_make (char folder[PATH_MAX], const LwRendezvous *rendezvous)
{
  const char *parent = choose_parent ();
  char absolute[PATH_MAX];
  bool is_filled;
  int fd;

  (void) snprintf (folder, PATH_MAX, "%s", parent);
  if (realpath (parent, absolute) == NULL)
    return false;
  errno = ENAMETOOLONG;
  if (snprintf (folder, PATH_MAX, "%s/.lanewise-job-XXXXXX", absolute) >= PATH_MAX ||
      mkdtemp (folder) == NULL || !start_janitor (folder) ||
      (fd = open (folder, O_DIRECTORY | O_CLOEXEC)) < 0)
    return false;

  is_filled = write_file (fd, LW_RENDEZVOUS_FILE, S_IRUSR, rendezvous, sizeof *rendezvous) &&
              write_file (fd, SCRIPT_FILE, S_IRWXU, script, strlen (script)) && copy_agent (fd);
  close (fd);
  return is_filled;
}

char *
lw_launch_folder_dup_script (const char *folder)
{
  char *path;

  return asprintf (&path, "%s/" SCRIPT_FILE, folder) >= 0 ? path : NULL;
}
