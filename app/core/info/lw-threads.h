#pragma once

#include "core/gdb/lw-gdb-threads.h"
#include "core/inferior/lw-model.h"

/* The program's host threads. */
#define LW_TYPE_THREADS (lw_threads_get_type ())
G_DECLARE_FINAL_TYPE (LwThreads, lw_threads, LW, THREADS, LwModel)

guint lw_threads_get_count (LwThreads *self);
/* NULL past the end. */
const LwHostThread *lw_threads_get (LwThreads *self, guint index);
gboolean lw_threads_has_focus (LwThreads *self, const LwHostThread *thread);

/* The innermost frame of the user's own, or else the top one. */
const LwFrame *lw_host_thread_get_frame (const LwHostThread *thread);
/* Where the thread is, if that is deeper than the user's code; else NULL. */
char *lw_host_thread_dup_inside (const LwHostThread *thread);
