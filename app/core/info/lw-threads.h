#pragma once

#include "core/gdb/lw-gdb-threads.h"
#include "core/inferior/lw-model.h"

/* The program's host threads. */
#define LW_TYPE_THREADS (lw_threads_get_type ())
G_DECLARE_FINAL_TYPE (LwThreads, lw_threads, LW, THREADS, LwModel)

LwThreads *lw_threads_new (LwInferior *inferior);
guint lw_threads_get_count (LwThreads *self);
const LwHostThread *lw_threads_get (LwThreads *self, guint index);
gboolean lw_threads_has_focus (LwThreads *self, const LwHostThread *thread);
