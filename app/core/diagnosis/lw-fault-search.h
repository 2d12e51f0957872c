#pragma once

#include "core/diagnosis/lw-candidate-warps.h"
#include "core/diagnosis/lw-faulting-threads.h"
#include "core/values/lw-arguments.h"

/* The state of lw_fault_find_threads(). The functions may wait. */
typedef struct
{
  const LwScope *scope;
  const LwKernel *kernel;
  LwFault *fault;
  LwAccessAnalysis analysis;
  GArray *candidates; /* of LwCandidateWarp: the kernel's warps, in the order of their threads */
  LwCandidateWarp *reported; /* one of them */
  guint n_not_examined;      /* warps that are at the fault */
  guint n_elsewhere;         /* others, of which it is not known what they did or will do there */

  LwFaultProgressFunc progress;
  gpointer data;

  /* Uncertain lanes like this are known to have faulted; LW_LANE_RESULT_ABSENT for none. */
  LwLaneResult faulting_kind;
  guint64 faulting_address;
  guint n_examined;       /* by their registers */
  guint64 released_start; /* of a freed block whose lanes have faulted, though it can be read */
  guint64 released_size;
  gboolean can_predict;
  gboolean has_access;    /* the instruction has been decoded */
  LwArguments *arguments; /* NULL if they are not known */
  LwAddressRange sampled; /* of the warps at the fault, if their memory is not in the dump */
} LwFaultSearch;

static inline gboolean
lw_fault_search_is_at_fault (const LwFaultSearch *search, const LwCandidateWarp *candidate)
{
  return candidate->slot.pc == search->reported->slot.pc;
}

/* lw-fault-lanes.c */

/* Marks the lanes that have faulted at the access, which has been decoded. */
gboolean lw_fault_search_examine (LwFaultSearch *search, GError **error);

/* lw-fault-summary.c */

/* The first two need a lane that is marked as faulting. */
void lw_fault_search_report_progress (LwFaultSearch *search);
void lw_fault_search_summarize (LwFaultSearch *search);
void lw_fault_search_summarize_unknown (LwFaultSearch *search);
