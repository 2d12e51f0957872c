#include "agent/lw-exec-tracer.h"

#include <elf.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIONS                                                                                    \
  (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |           \
   PTRACE_O_EXITKILL)

/* Writes a call of exit_group() over the first instructions of a process that is held at exec(). */
static void
plant_exit (int pid, uint8_t code)
{
  struct user_regs_struct registers = { 0 };
  long words[2] = { 0 };
#ifdef __aarch64__
  /* mov x0, code; mov x8, SYS_exit_group; svc 0 */
  const uint32_t instructions[] = { 0xd2800000 | code << 5, 0xd2800008 | SYS_exit_group << 5,
                                    0xd4000001 };
  const unsigned long long *pc = &registers.pc;
#else
  /* mov edi, code; mov eax, SYS_exit_group; syscall */
  const uint8_t instructions[] = { 0xbf, code, 0, 0, 0, 0xb8, SYS_exit_group, 0, 0, 0, 0x0f, 0x05 };
  const unsigned long long *pc = &registers.rip;
#endif

  memcpy (words, instructions, sizeof instructions);
  ptrace (PTRACE_GETREGSET, pid, (long) NT_PRSTATUS,
          &(struct iovec){ &registers, sizeof registers });
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (ptrace (PTRACE_POKETEXT, pid, *pc + i * sizeof (long), words[i]) != 0)
      kill (pid, SIGKILL);
}

static void
obey_verdict (void)
{
  LwExecVerdict verdict;

  if (recv (LW_EXEC_TRACER_FD, &verdict, sizeof verdict, MSG_WAITALL) != sizeof verdict)
    _exit (EXIT_FAILURE);
  if (verdict.exit_code != LW_EXEC_RESUME)
    plant_exit (verdict.pid, (uint8_t) verdict.exit_code);
  ptrace (PTRACE_CONT, verdict.pid, 0L, 0L);
}

/* Each new process starts with a SIGSTOP, which is not for it. */
static void
handle_stop (int pid, int status)
{
  int event = status >> 16;

  if (event != PTRACE_EVENT_EXEC)
    ptrace (PTRACE_CONT, pid, 0L,
            event != 0 || WSTOPSIG (status) == SIGSTOP ? 0L : WSTOPSIG (status));
  else if (write (LW_EXEC_TRACER_FD, &pid, sizeof pid) != sizeof pid)
    _exit (EXIT_FAILURE);
}

_Noreturn static void
trace (int child)
{
  struct pollfd sources[] = { { LW_EXEC_TRACER_FD, POLLIN }, { -1, POLLIN } };
  struct signalfd_siginfo drained;
  int result = EXIT_FAILURE;
  sigset_t mask;

  sigemptyset (&mask);
  sigaddset (&mask, SIGCHLD);
  sigprocmask (SIG_BLOCK, &mask, NULL);
  sources[1].fd = signalfd (-1, &mask, 0);

  for (;;)
    {
      int status;
      int pid = waitpid (-1, &status, __WALL | WNOHANG);

      if (pid < 0)
        _exit (result);
      if (pid > 0 && WIFSTOPPED (status))
        handle_stop (pid, status);
      else if (pid == child)
        result = WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
      if (pid > 0 || poll (sources, sizeof sources / sizeof *sources, -1) < 0)
        continue;

      if (sources[0].revents != 0)
        obey_verdict ();
      if (sources[1].revents != 0 && read (sources[1].fd, &drained, sizeof drained) < 0)
        _exit (EXIT_FAILURE);
    }
}

bool
lw_exec_tracer_fork (void)
{
  int child = fork ();
  int status;

  if (child < 0)
    return false;
  if (child == 0)
    return close (LW_EXEC_TRACER_FD) == 0 && ptrace (PTRACE_TRACEME, 0, 0L, 0L) == 0 &&
           raise (SIGSTOP) == 0;

  if (waitpid (child, &status, 0) != child || !WIFSTOPPED (status))
    _exit (EXIT_FAILURE);
  ptrace (PTRACE_SETOPTIONS, child, 0L, (long) OPTIONS);
  ptrace (PTRACE_CONT, child, 0L, 0L);
  trace (child);
}
