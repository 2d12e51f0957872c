#pragma once

#include <elfutils/libdwfl.h>
#include <glib.h>

/* Stops the threads of a running process one at a time, each for as long as it takes to unwind it.
 * It blocks, and is for one thread at a time. */
typedef struct _LwThreadReader LwThreadReader;

#define LW_MAX_CAPTURED_FRAMES 256
#define LW_N_SAVED_REGISTERS 6

typedef struct
{
  guint64 address;
  gboolean is_exact;      /* the address is that of an instruction, and no return address */
  gboolean is_trampoline; /* it stands between a signal's handler and what was interrupted */
  Dwfl_Module *module;    /* may be NULL; it lasts as long as the reader */
  const char *library;    /* the path of that, or "" */
  guint64 stack_pointer;  /* or 0 */
  guint64 saved[LW_N_SAVED_REGISTERS]; /* those that a call leaves as they are */
} LwNativeFrame;

typedef struct
{
  int id;
  GArray *frames;         /* of LwNativeFrame, innermost first */
  GArray *registers;      /* of guint64: the integer and the vector ones, without the PC */
  guint64 thread_pointer; /* or 0 */
} LwStoppedThread;

typedef void (*LwStoppedFunc) (const LwStoppedThread *thread, gpointer data);

/* @thread is any of the process's that is alive. NULL on failure. */
LwThreadReader *lw_thread_reader_new (int thread, GError **error);
void lw_thread_reader_free (LwThreadReader *self);
Dwfl *lw_thread_reader_get_session (LwThreadReader *self);
/* Calls @func, on another thread, while the thread @id stands still. */
gboolean lw_thread_reader_visit (
    LwThreadReader *self, int id, LwStoppedFunc func, gpointer data, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwThreadReader, lw_thread_reader_free)
