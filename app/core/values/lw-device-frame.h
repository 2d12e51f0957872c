#pragma once

#include "core/inferior/lw-scope.h"
#include "core/places/lw-gpu-code.h"

/* What decides where a GPU frame's variables are. Threads with equal ones share the answers. */
typedef struct
{
  GArray *pcs; /* of guint64, innermost first; just the first for a top frame, until it is opened */
  guint level;
  gboolean has_arrived; /* the debugger has seen the thread reach its instruction */
  guint64 fault;        /* 0, or the instruction that its warp may have run on from */
  gboolean is_shown_at_fault;
} LwSituation;

/* A frame of a GPU thread, with its registers unwound. */
typedef struct
{
  LwGpuModule *module; /* NULL if its image cannot be read */
  LwFunctionInfo function;
  guint64 place; /* the address whose scope it has */
  guint inlining;
  LwPosition position;
  LwUnwind unwind;
  gboolean is_in_driver;
  gboolean is_misread; /* the debugger may unwind to another stack pointer and other registers */
} LwDeviceFrame;

/* FALSE if the thread has no such frame. May wait. */
gboolean lw_situation_init (LwSituation *self, const LwScope *scope);
void lw_situation_clear (LwSituation *self);
char *lw_situation_to_string (const LwSituation *self);
/* FALSE if nothing is known of its function. May wait. */
gboolean lw_device_frame_init (LwDeviceFrame *self,
                               const LwScope *scope,
                               LwGpuCode *code,
                               LwSituation *situation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwSituation, lw_situation_clear)
