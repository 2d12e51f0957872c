#include "core/capture/lw-thread-reader.h"

#include <elf.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "core/base/lw-error.h"
#include "core/system/lw-process.h"

#define STOP_TIME (2 * G_TIME_SPAN_SECOND)
/* The kernel's own code for a call that is to be made again, unless a handler runs. */
#define ERESTARTNOHAND 514

/* As DWARF numbers them. */
#if defined(__x86_64__)
#define STACK_POINTER 7
static const guint saved_registers[LW_N_SAVED_REGISTERS] = { 3, 6, 12, 13, 14, 15 };
#else
#define STACK_POINTER 31
static const guint saved_registers[LW_N_SAVED_REGISTERS] = { 19, 20, 21, 22, 23, 24 };
#endif

struct _LwThreadReader
{
  Dwfl *session;
};

typedef struct
{
  LwThreadReader *reader;
  LwStoppedThread thread;
  LwStoppedFunc func;
  gpointer data;
} Visit;

/* The standard callback would ask servers for debug information. */
static const Dwfl_Callbacks callbacks = {
  .find_elf = dwfl_linux_proc_find_elf,
  .find_debuginfo = dwfl_build_id_find_debuginfo,
};

LwThreadReader *
lw_thread_reader_new (int thread, GError **error)
{
  g_autoptr (LwThreadReader) self = g_new0 (LwThreadReader, 1);
  int result;

  self->session = dwfl_begin (&callbacks);
  result = dwfl_linux_proc_report (self->session, thread);
  dwfl_report_end (self->session, NULL, NULL);
  if (result == 0)
    result = dwfl_linux_proc_attach (self->session, thread, true);
  if (result == 0)
    return g_steal_pointer (&self);
  lw_fail (error, LW_ERROR_FAILED, "%s.", result > 0 ? g_strerror (result) : dwfl_errmsg (-1));
  return NULL;
}

void
lw_thread_reader_free (LwThreadReader *self)
{
  dwfl_end (self->session);
  g_free (self);
}

Dwfl *
lw_thread_reader_get_session (LwThreadReader *self)
{
  return self->session;
}

static int
add_frame (Dwfl_Frame *state, void *data)
{
  Visit *visit = data;
  GArray *frames = visit->thread.frames;
  LwNativeFrame frame = { .library = "" };
  bool is_exact;

  if (!dwfl_frame_pc (state, &frame.address, &is_exact))
    return DWARF_CB_ABORT;
  /* libdw marks both the trampoline and the frame after it. */
  frame.is_exact = is_exact;
  frame.is_trampoline = is_exact && frames->len > 0 &&
                        !g_array_index (frames, LwNativeFrame, frames->len - 1).is_trampoline;
  frame.module = dwfl_addrmodule (visit->reader->session, frame.address - !is_exact);
  if (frame.module != NULL)
    frame.library = dwfl_module_info (frame.module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
  dwfl_frame_reg (state, STACK_POINTER, &frame.stack_pointer);
  for (guint i = 0; i < LW_N_SAVED_REGISTERS; i++)
    dwfl_frame_reg (state, saved_registers[i], &frame.saved[i]);
  g_array_append_val (frames, frame);
  return frames->len < LW_MAX_CAPTURED_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static void
read_registers (LwStoppedThread *thread, gboolean is_own_stop)
{
  struct user_regs_struct integers = { 0 };
  guint64 vectors[66] = { 0 };

  ptrace (PTRACE_GETREGSET, thread->id, NT_PRSTATUS, &(struct iovec){ &integers, sizeof integers });
  ptrace (PTRACE_GETREGSET, thread->id, NT_PRFPREG, &(struct iovec){ vectors, sizeof vectors });
#if defined(__x86_64__)
  /* A few calls, such as epoll_wait(), would fail because of the stop. */
  if (is_own_stop && (gint64) integers.orig_rax >= 0 && (gint64) integers.rax == -EINTR)
    {
      integers.rax = -ERESTARTNOHAND;
      ptrace (PTRACE_SETREGS, thread->id, NULL, &integers);
    }
  thread->thread_pointer = integers.fs_base;
  integers.rip = integers.eflags = 0;
#else
  integers.pc = integers.pstate = 0;
#endif
  g_array_append_vals (thread->registers, &integers, sizeof integers / sizeof (guint64));
  g_array_append_vals (thread->registers, vectors, G_N_ELEMENTS (vectors));
}

/* Returns 0 or an errno. */
static int
stop (int id, int *status)
{
  gint64 start = g_get_monotonic_time ();
  int result;

  if (ptrace (PTRACE_SEIZE, id, NULL, NULL) != 0 || ptrace (PTRACE_INTERRUPT, id, NULL, NULL) != 0)
    return errno;
  while ((result = waitpid (id, status, __WALL | WNOHANG)) == 0)
    {
      GTimeSpan waited = g_get_monotonic_time () - start;

      if (waited > STOP_TIME)
        return ETIMEDOUT;
      g_usleep (20 + waited / 8);
    }
  return result == id && WIFSTOPPED (*status) ? 0 : ESRCH;
}

/* A thread that has not stopped cannot be let go, except by the end of the one that traces it. */
static gpointer
trace (gpointer data)
{
  Visit *visit = data;
  int status = 0;
  int number = stop (visit->thread.id, &status);
  gboolean is_signal = status >> 16 == 0;

  if (number != 0)
    return GINT_TO_POINTER (number);
  read_registers (&visit->thread, !is_signal && WSTOPSIG (status) == SIGTRAP);
  dwfl_getthread_frames (visit->reader->session, visit->thread.id, add_frame, visit);
  visit->func (&visit->thread, visit->data);
  ptrace (PTRACE_DETACH, visit->thread.id, NULL, is_signal ? (long) WSTOPSIG (status) : 0L);
  return NULL;
}

gboolean
lw_thread_reader_visit (
    LwThreadReader *self, int id, LwStoppedFunc func, gpointer data, GError **error)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (LwNativeFrame));
  g_autoptr (GArray) registers = g_array_new (FALSE, FALSE, sizeof (guint64));
  Visit visit = { self, { id, frames, registers }, func, data };
  GThread *tracer = g_thread_try_new ("tracer", trace, &visit, error);
  int number;

  if (tracer == NULL)
    return FALSE;
  number = GPOINTER_TO_INT (g_thread_join (tracer));
  if (number == ESRCH)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("It had ended."));
  if (number == ETIMEDOUT)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("A thread waits in the kernel, as for a disk, and cannot be stopped."));
  return number == 0 ||
         (lw_process_check (NULL, id, error) &&
          lw_fail (error, LW_ERROR_FAILED, _ ("This system does not allow ptrace() on it: %s."),
                   g_strerror (number)));
}
