#pragma once

#include "core/gdb/lw-gdb-threads.h"
#include "core/inferior/lw-model.h"

/* The program's host threads. */
#define LW_TYPE_THREADS (lw_threads_get_type ())
G_DECLARE_FINAL_TYPE (LwThreads, lw_threads, LW, THREADS, LwModel)

guint lw_threads_get_count (LwThreads *self);
const LwHostThread *lw_threads_get (LwThreads *self, guint index);
gboolean lw_threads_has_focus (LwThreads *self, const LwHostThread *thread);

const LwFrame *lw_host_thread_get_frame (const LwHostThread *thread);
char *lw_host_thread_dup_inside (const LwHostThread *thread);
