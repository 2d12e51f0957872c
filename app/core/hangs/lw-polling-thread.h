#pragma once

#include "core/hangs/lw-hang-analysis.h"

/* Reads from the debugger what it takes to tell what one thread polls. All may wait. */
typedef struct
{
  LwHangAnalysis *analysis;
  LwResidentBlock *block;
  guint64 pc;
  LwScope scope;
  GArray *registers; /* LwInputs that have been read */
  GHashTable *stack; /* chunks, each followed by which of its bytes are valid */
  const GArray *code;
} LwPollingThread;

void lw_polling_thread_init (LwPollingThread *self,
                             LwHangAnalysis *analysis,
                             LwResidentBlock *block,
                             LwFocus focus,
                             guint64 pc);
void lw_polling_thread_clear (LwPollingThread *self);
/* Reads the registers among @inputs in one go. */
void lw_polling_thread_fetch (LwPollingThread *self, const LwInput *inputs, guint n_inputs);
/* Whether it has the same values as these LwInputs of another thread. */
gboolean lw_polling_thread_has_inputs (LwPollingThread *self, const GArray *inputs);
LwPoll *lw_polling_thread_find_poll (LwPollingThread *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwPollingThread, lw_polling_thread_clear)
