#pragma once

#include "core/gdb/lw-gdb-stack.h"
#include "core/inferior/lw-caches.h"
#include "core/places/lw-locator.h"

/* How deep to look for the user's code under a stop inside a library. */
#define LW_MAX_LIBRARY_FRAMES 64

/* Where the user is looking in a stopped program. It never changes; the inferior makes a new one.
 * A job takes a reference, and has all that it needs. */
typedef struct
{
  guint stop_id; /* the same for all views of one stop */
  LwContext context;
  LwFrame *frame; /* the selected one */
  LwFrame *top_frame;
  GPtrArray *devices;     /* of LwDevice; empty until the program has started CUDA */
  GPtrArray *kernels;     /* of LwKernel */
  LwLocator *locator;     /* the same for all views of one stop */
  const LwKernel *kernel; /* of the focus; NULL on the host */
  LwWarp warp;            /* of the focus; valid with a kernel */
  guint lane;
  /* NULL unless the debugger has failed to list the devices, the kernels or the warp's lanes. Those
   * above then hold no more than it takes to read the focus thread. */
  char *gpu_error;
  int pid; /* of the program, if it runs on this machine; else 0 */

  gboolean is_recorded; /* it is of the history, and has no locator and none of what follows */

  /* What jobs have found out, for one another. */
  LwCaches *caches;          /* of the whole run */
  GHashTable *device_frames; /* how a GPU frame is unwound, by its thread's situation */
  GHashTable *residences;    /* where a GPU variable is, by the situation and the name */
  GHashTable *sources;       /* the text of files, by the compiler's name for them */
  GHashTable *bookmarks;     /* GArrays of places in long lists and trees, by their links */
} LwView;

LwView *lw_view_new (LwCaches *caches);
/* A recorded view, in which nothing can be read. */
LwView *lw_view_copy_place (const LwView *self);
LwView *lw_view_ref (LwView *self);
void lw_view_unref (LwView *self);

/* LwFrames of the focus thread, with the lines that it is shown on. May wait. */
GPtrArray *
lw_view_list_frames (const LwView *self, LwJob *job, int first, int count, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwView, lw_view_unref)
