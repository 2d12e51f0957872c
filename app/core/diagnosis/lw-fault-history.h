#pragma once

#include "core/values/lw-launch-site.h"

/* What the recorder tells of a fault: where its kernel was launched, and whose memory it was. */

typedef struct
{
  guint64 address;
  guint64 size;
  gboolean is_tensor;
  gboolean is_freed;
  gboolean is_stale_in_graph; /* a graph captured the pointer before the free */
  LwCallSite allocated;
  LwCallSite freed;
} LwFaultBlock;

typedef struct
{
  LwLaunchSite *site;  /* may be NULL */
  LwFaultBlock *block; /* that the first bad address belongs to or lies nearest; may be NULL */
} LwFaultHistory;

/* @fault and @arguments may be NULL. May wait. */
void lw_fault_history_read (LwFaultHistory *self,
                            LwInferior *inferior,
                            const LwKernel *kernel,
                            const LwArguments *arguments,
                            const LwFault *fault);
void lw_fault_history_clear (LwFaultHistory *self);
/* The block around @address that has been given back to the driver, if no other has taken any of
 * its place since. May wait. */
gboolean
lw_find_released_block (LwInferior *inferior, guint64 address, guint64 *start, guint64 *size);
/* "a 4 MiB block that was allocated at field.cu:95 and freed at field.cu:111" */
char *lw_fault_block_describe (const LwFaultBlock *self);
/* "launched from field.cu:112"; NULL if that is not known. */
char *lw_fault_history_describe_launch (const LwFaultHistory *self);
/* Adds "allocation", "launched_at" and "captured_at" to an open object. */
void lw_json_add_fault_history (JsonBuilder *builder, const LwFaultHistory *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwFaultHistory, lw_fault_history_clear)
