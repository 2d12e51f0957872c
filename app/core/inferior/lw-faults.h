#pragma once

#include <glib-object.h>

#include "core/inferior/lw-view.h"

/* Which threads caused the GPU exception at this stop, as far as is known. The hardware's own marks
 * are in LwLane; these are the findings that every dock shows on top of them.
 *
 * Signals:
 *   changed */
#define LW_TYPE_FAULTS (lw_faults_get_type ())
G_DECLARE_FINAL_TYPE (LwFaults, lw_faults, LW, FAULTS, GObject)

typedef struct
{
  int kernel;
  LwDim3 block;
  guint warp_index;
  const char *exception;  /* interned */
  guint32 faulting_lanes; /* a bit for each lane; 0 if they are not known */
} LwWarpFault;

typedef struct
{
  LwFocus thread;
  gboolean has_address; /* FALSE if it made no access, or a part of the address is lost */
  guint64 address;
} LwFaultingThread;

/* What the program gave to a failed assert(). */
typedef struct
{
  char *expression; /* each is NULL or 0 if it is not known */
  char *file;
  int line;
  char *function;
} LwAssertion;

/* A GPU exception, or the error for which the Memory Checker took a dump. */
typedef struct
{
  const char *exception; /* interned; NULL in a dump of the Memory Checker */
  LwFocus reported;      /* a thread of the warp that the hardware names, seldom the faulting one */
  guint64 pc;            /* of the faulting instruction; 0 if there is none, as for an assert */
  guint64 stop_pc;       /* where that warp came to a halt, which may be lines later */
  char *kernel;          /* NULL if that warp has exited, and it cannot be told */
  char *file;            /* the innermost place in the user's own code; NULL if there is none */
  int line;
  int frame;         /* of that place */
  gboolean is_late;  /* it is where the warp stopped, as the instruction is in a library */
  GPtrArray *frames; /* the stack of the reported thread at the fault; NULL if it is not known */
  LwAssertion assertion;

  /* The rest is filled in by the search for the faulting threads. */
  gboolean is_settled;
  char *instruction;
  GArray *warps;         /* of LwWarpFault, by their threads; empty if the warp has exited */
  GArray *threads;       /* of LwFaultingThread, in the same order; empty if they are not known */
  char *summary;         /* what the faulting threads did */
  char *unknown_because; /* or else why they are not known */
  char *caveat;          /* which others may have faulted; NULL if none */
  guint64 address; /* the first bad one, if that is in global memory and not near null; else 0 */
  guint64 pointer; /* the kernel's argument that the bad addresses were computed from, else 0 */
} LwFault;

LwFault *lw_fault_new (void);
LwFault *lw_fault_ref (LwFault *self);
void lw_fault_unref (LwFault *self);
const char *lw_fault_get_name (const LwFault *self);
char *lw_fault_describe_place (const LwFault *self);
gboolean lw_fault_is_assert (const LwFault *self);

void lw_faults_publish (LwFaults *self, LwFault *fault);
LwFault *lw_faults_get_fault (LwFaults *self);
/* Whether the search for the faulting threads has yet to finish. */
gboolean lw_faults_is_pending (LwFaults *self);
void lw_faults_set (LwFaults *self, const LwWarpFault *faults, guint n_faults);
const LwWarpFault *lw_faults_find (LwFaults *self, int kernel, LwDim3 block, guint warp_index);
/* A warp runs on after a fault, so its PC can be lines later. This gives @frame the line at fault.
 */
void lw_faults_correct_frame (LwFaults *self, const LwView *view, LwFrame *frame);

/* lw-stack.c. These may wait. */

/* The LwFrames that the Call Stack has for the focus thread, from the number @first. Beyond those
 * of lw_view_list_frames(), they are the inlined calls of code that was built with -lineinfo. */
GPtrArray *lw_view_list_stack (
    const LwView *self, LwJob *job, LwFaults *faults, int first, int count, GError **error);
/* For a view that is not shown yet: gives its frame the line at fault, and its place in that list.
 */
void lw_view_settle_frame (LwView *self, LwJob *job, LwFaults *faults);
/* For such a view too: selects the innermost frame that is on this line, if there is one. */
void lw_view_prefer_line (LwView *self, LwJob *job, LwFaults *faults, const char *file, int line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwFault, lw_fault_unref)
