#pragma once

#include "core/base/lw-fiber.h"
#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"
#include "mi/lw-mi-process.h"

typedef enum
{
  /* Runs with memory writes and function calls switched off. It follows the switch to its
   * context down the pipe, and its replies are thrown away if that switch was refused. */
  LW_BATCH_READS,
  /* Changes or resumes the program, so it is sent only once the switch has succeeded. */
  LW_BATCH_WRITES,
  /* A write that may assign to a GPU register. If cuda-gdb has kept that from an earlier read, it
   * can take it for 0 afterwards, so it is first made to drop what it has kept. */
  LW_BATCH_ASSIGNS,
  /* Edits breakpoints. It is sent as a write, but what is known of the program stays true. */
  LW_BATCH_BREAKPOINTS,
} LwBatchKind;

/* Commands that go to the debugger back to back, in one thread and frame. */
typedef struct _LwBatch LwBatch;
struct _LwBatch
{
  LwJob *job; /* NULL if nobody waits for it */
  LwBatchKind kind;
  gboolean has_context;
  LwContext context;
  GPtrArray *commands;
  GPtrArray *replies;

  /*< private >*/
  guint n_answered;
  char *refusal;
  LwFiber *waiter;
  GDestroyNotify landed; /* of one without a job */
  gpointer landed_data;
};

/* @context is NULL for commands that mean the same in every thread. */
LwBatch *lw_batch_new (LwJob *job, const LwContext *context, LwBatchKind kind);
/* Also frees its replies. */
void lw_batch_free (LwBatch *self);
/* The reply belongs to the batch, and is filled in by lw_batch_run(). */
const LwMiReply *lw_batch_add (LwBatch *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Adds @command with the formatted text as its last argument. This is the way for users' text. */
const LwMiReply *lw_batch_add_quoted (LwBatch *self, const char *command, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Waits for all replies. FALSE if the job was cancelled or the context does not exist; each reply
 * is then an error too, so nothing from another stop or thread can be read by mistake. */
gboolean lw_batch_run (LwBatch *self, GError **error);
/* Takes a batch whose replies are of no interest, and does not wait. What its job sends next comes
 * after it. */
void lw_batch_post (LwBatch *self);
/* As lw_batch_run(), and @reply must be a success too. */
gboolean lw_batch_run_for (LwBatch *self, const LwMiReply *reply, GError **error);
/* The same for batches that ask the same in the same context. */
char *lw_batch_dup_key (const LwBatch *self);
/* Turns an error reply into a GError whose code tells the kind of trouble. */
gboolean lw_reply_check (const LwMiReply *reply, GError **error);
/* Of an evaluation. FALSE unless its value is a whole number. */
gboolean lw_reply_get_word (const LwMiReply *reply, guint32 *value);

#define lw_batch_add_console(self, ...)                                                            \
  lw_batch_add_quoted (self, "-interpreter-exec console", __VA_ARGS__)
#define lw_batch_add_evaluation(self, ...)                                                         \
  lw_batch_add_quoted (self, "-data-evaluate-expression", __VA_ARGS__)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBatch, lw_batch_free)
