#pragma once

#include <glib.h>

#define LW_WARP_SIZE 32

typedef struct
{
  guint x, y, z;
} LwDim3;

/* A thread: of the host, or of a kernel. Hardware coordinates (SM, warp slot) are no part of it. */
typedef struct
{
  gboolean on_device;
  int host_thread;
  int kernel;
  LwDim3 block;
  LwDim3 thread;
} LwFocus;

/* What an expression is evaluated in. */
typedef struct
{
  LwFocus focus;
  int frame;
} LwContext;

/* Reads "(1,2,3)". The brackets are optional, and so are trailing coordinates, which are then 0.
 * Without @end, nothing may follow. */
gboolean lw_dim3_parse (const char *text, LwDim3 *result, const char **end);
char *lw_dim3_to_string (LwDim3 self);
gboolean lw_dim3_equal (LwDim3 a, LwDim3 b);
gboolean lw_dim3_contains (LwDim3 size, LwDim3 index);
guint64 lw_dim3_volume (LwDim3 size);
guint64 lw_dim3_flatten (LwDim3 index, LwDim3 size);
LwDim3 lw_dim3_unflatten (guint64 flat, LwDim3 size);

gboolean lw_focus_equal (const LwFocus *a, const LwFocus *b);
gboolean lw_focus_same_block (const LwFocus *a, const LwFocus *b);
