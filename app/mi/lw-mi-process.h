#pragma once

#include "core/base/lw-spawn.h"
#include "mi/lw-mi-record.h"

/* The answer to one command. */
typedef struct
{
  char *error; /* NULL on success */
  LwMiValue *results;
  char *console; /* what the command printed; never NULL on success */
} LwMiReply;

LwMiReply lw_mi_reply_copy (const LwMiReply *self);
void lw_mi_reply_clear (LwMiReply *self);

/* Called exactly once for each command, also when the debugger dies. It may steal the fields. */
typedef void (*LwMiReplyFunc) (LwMiReply *reply, gpointer data);

/* A debugger child process. Commands are pipelined, and matched to replies by token.
 *
 * Signals:
 *   record (LwMiRecord *)    everything that is not a reply
 *   exited (const char *)    after all pending commands have failed; says how it ended */
#define LW_TYPE_MI_PROCESS (lw_mi_process_get_type ())
G_DECLARE_FINAL_TYPE (LwMiProcess, lw_mi_process, LW, MI_PROCESS, GObject)

/* The process keeps itself alive until the child has exited. */
LwMiProcess *lw_mi_process_new (LwSpawn *spawn, const char *const *argv, GError **error);
/* Commands sent in one turn of the main loop go out in one write. @func may be NULL. */
void lw_mi_process_send (LwMiProcess *self, const char *command, LwMiReplyFunc func, gpointer data);
guint lw_mi_process_get_n_pending (LwMiProcess *self);
guint lw_mi_process_get_n_answered (LwMiProcess *self);
/* The monotonic time of the debugger's latest output. */
gint64 lw_mi_process_get_last_heard (LwMiProcess *self);
/* Whether what the debugger prints now belongs to no command. It runs a breakpoint's commands after
 * it has reported the stop, by when ours may be on their way. */
gboolean lw_mi_process_is_between_commands (LwMiProcess *self);
/* 0 once it has exited. */
int lw_mi_process_get_pid (LwMiProcess *self);
/* It stays after the process has exited. */
LwChild *lw_mi_process_get_child (LwMiProcess *self);
gboolean lw_mi_process_has_exited (LwMiProcess *self);
void lw_mi_process_signal (LwMiProcess *self, int signal_number);
