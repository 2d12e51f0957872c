#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-json-builder.h"
#include "core/gdb/lw-job.h"
#include "mi/lw-mi-process.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* Asks which GPU thread has the focus. cuda-gdb 12.4 answers -cuda-focus-query with broken MI. */
#define LW_GDB_FOCUS_QUERY "-interpreter-exec console \"cuda kernel block thread\""

/* How many frames of a GPU thread are read at once. */
#define LW_MAX_GPU_DEPTH 1024

typedef struct
{
  int level;  /* the debugger's */
  int number; /* in the Call Stack, which also lists inlined calls that the debugger does not */
  guint64 pc;
  guint64 place; /* the GPU instruction whose line it is shown on; 0 if that was not looked for */
  gboolean is_unknown; /* the debugger gave no PC */
  char *function;      /* NULL if unknown */
  char *file;          /* as the debugger knows it; NULL without line information */
  int line;
  char *library;
} LwFrame;

/* An empty array that owns LwFrames. */
GPtrArray *lw_frames_new (void);
/* Appends a frame that is only a place in the source, and returns it. The texts may be NULL. */
LwFrame *lw_frames_add (GPtrArray *frames, const char *function, const char *file, int line);
void lw_frame_free (LwFrame *self);
LwFrame *lw_frame_copy (const LwFrame *self);
/* The function, or else the address, if that is known. */
char *lw_frame_dup_name (const LwFrame *self);
/* "lab.cu:29", or else the library, or "". */
char *lw_frame_dup_origin (const LwFrame *self);
/* Adds "function", "file" and "line". */
void lw_json_add_frame (JsonBuilder *builder, const LwFrame *frame);
/* Adds a list of such objects, with null for what is not known. It is empty if @frames is NULL. */
void lw_json_add_frames (JsonBuilder *builder, const char *name, const GPtrArray *frames);
/* Adds "file", a base name, and "line". Both are null if @file is. */
void lw_json_add_place (JsonBuilder *builder, const char *file, int line);

/* A record with a CudaFocus is about the GPU, whatever thread id it carries too. */
gboolean lw_gdb_parse_focus (const LwMiValue *results, LwFocus *focus);
/* Reads "kernel 0, block (0,0,0), thread (32,0,0)". FALSE if the focus is on the host. */
gboolean lw_gdb_parse_focus_query (const LwMiReply *reply, LwFocus *focus);
/* Without ABI tags, of which Numba's are longer than a line. */
char *lw_gdb_dup_function_name (const char *name);
LwFrame *lw_gdb_parse_frame (const LwMiValue *frame);

/* Why the debugger could not unwind further, or NULL if the stack is whole. It walks all of it. */
char *lw_gdb_explain_stack_end (LwJob *job, const LwFocus *focus);
/* Tells whether the thread and the frame exist. */
gboolean lw_gdb_enter (LwJob *job, const LwContext *context, GError **error);
/* Up to @count LwFrames, from the level @first. */
GPtrArray *
lw_gdb_list_frames (LwJob *job, const LwFocus *focus, int first, int count, GError **error);
/* It needs no unwinding, so it can succeed where listing the frames fails. NULL on failure. */
LwFrame *lw_gdb_dup_top_frame (LwJob *job, const LwFocus *focus);
/* The number of frames; 0 if it is not known, or reaches @limit. */
int lw_gdb_get_depth (LwJob *job, const LwFocus *focus, int limit);
/* The debugger's own choice, else any thread that is left, else 0. */
int lw_gdb_get_current_host_thread (LwJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwFrame, lw_frame_free)
