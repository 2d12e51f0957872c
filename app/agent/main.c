#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/lw-agent.h"
#include "agent/lw-exec.h"
#include "agent/lw-rendezvous.h"

static int
move_away (int fd)
{
  int moved = fcntl (fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

  dup2 (open ("/dev/null", O_RDWR | O_CLOEXEC), fd);
  return moved;
}

int
main (int argc, char **argv)
{
  if (argc == 2 && strcmp (argv[1], LW_EXEC_WRAPPER_OPTION) == 0)
    return lw_exec_wrapper_main ();
  if (argc > 1 && strcmp (argv[1], "--launch") == 0)
    return lw_launch_main (argc, argv);
  if (argc > 1 && strcmp (argv[1], "--rank") == 0)
    return lw_rank_main (argc, argv);
  if (argc > 1 && strcmp (argv[1], "--relay") == 0)
    return lw_relay_main (argc, argv);

  if (argc != 1 || puts (LW_AGENT_GREETING) < 0 || fflush (stdout) != 0)
    return EXIT_FAILURE;
  return lw_agent_serve (move_away (STDIN_FILENO), move_away (STDOUT_FILENO));
}
