#pragma once

#include <glib-object.h>

#include "core/base/lw-focus.h"

/* Who is to blame for the GPU exception at this stop, as far as is known. The hardware's own marks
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
  const char *exception; /* interned */
  guint32 culprits;      /* a bit for each lane; 0 if they are not known */
} LwWarpFault;

typedef struct
{
  LwFocus thread;
  gboolean has_address; /* FALSE if it made no access, or a part of the address is lost */
  guint64 address;
} LwCulprit;

/* A GPU exception, or the error for which the Memory Checker took a dump. */
typedef struct
{
  const char *exception; /* interned; NULL in a dump of the Memory Checker */
  LwFocus reported;      /* a thread of the warp that the hardware names, and seldom the culprit */
  guint64 pc;            /* of the faulting instruction; 0 if there is none, as for an assert */
  guint64 stop_pc;       /* where that warp came to a halt, which may be lines later */
  char *pc_file;         /* the source of the faulting instruction; NULL if it has none */
  int pc_line;
  char *file; /* the innermost place in the user's own code */
  int line;

  /* The rest is filled in by the search for the culprits. */
  gboolean is_settled;
  char *instruction;
  GArray *warps;         /* of LwWarpFault, in the order of their threads */
  GArray *culprits;      /* of LwCulprit, in the same order; empty if they are not known */
  guint n_unexamined;    /* warps that stand at the fault, past the search's limit */
  char *summary;         /* what the culprits did */
  char *unknown_because; /* or else why they are not known */
} LwFault;

LwFault *lw_fault_new (void);
LwFault *lw_fault_ref (LwFault *self);
void lw_fault_unref (LwFault *self);
const char *lw_fault_get_name (const LwFault *self);

void lw_faults_publish (LwFaults *self, LwFault *fault);
LwFault *lw_faults_get_fault (LwFaults *self);
void lw_faults_set (LwFaults *self, const LwWarpFault *faults, guint n_faults);
const LwWarpFault *lw_faults_find (LwFaults *self, int kernel, LwDim3 block, guint warp_index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwFault, lw_fault_unref)
