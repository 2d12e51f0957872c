#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-json-builder.h"
#include "core/gdb/lw-job.h"
#include "mi/lw-mi-process.h"

/* Asks which GPU thread has the focus. cuda-gdb 12.4 answers -cuda-focus-query with broken MI. */
#define LW_GDB_FOCUS_QUERY "-interpreter-exec console \"cuda kernel block thread\""

/* How many frames of a GPU thread are read at once. */
#define LW_MAX_GPU_DEPTH 1024

typedef struct
{
  int level;
  guint64 pc;
  gboolean is_unknown; /* the debugger gave no PC */
  char *function;      /* NULL if unknown */
  char *file;          /* as the debugger knows it; NULL without line information */
  int line;
  char *library;
} LwFrame;

void lw_frame_free (LwFrame *self);
LwFrame *lw_frame_copy (const LwFrame *self);
char *lw_frame_dup_name (const LwFrame *self);
char *lw_frame_dup_origin (const LwFrame *self);
void lw_json_add_frame (JsonBuilder *builder, const LwFrame *frame);

gboolean lw_gdb_parse_focus (const LwMiValue *results, LwFocus *focus);
gboolean lw_gdb_parse_focus_query (const LwMiReply *reply, LwFocus *focus);
char *lw_gdb_dup_function_name (const char *name);
LwFrame *lw_gdb_parse_frame (const LwMiValue *frame);

char *lw_gdb_explain_stack_end (LwJob *job, const LwFocus *focus);
gboolean lw_gdb_enter (LwJob *job, const LwContext *context, GError **error);
GPtrArray *
lw_gdb_list_frames (LwJob *job, const LwFocus *focus, int first, int count, GError **error);
LwFrame *lw_gdb_get_top_frame (LwJob *job, const LwFocus *focus);
int lw_gdb_get_depth (LwJob *job, const LwFocus *focus, int limit);
int lw_gdb_get_current_host_thread (LwJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwFrame, lw_frame_free)
