#pragma once

#include "core/diagnosis/lw-replay.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/inferior/lw-scope.h"
#include "core/sass/lw-sass-trace.h"
#include "core/system/lw-tensor-map.h"

/* The analysis of one access: which lanes made it, at which addresses, and which of those are
 * invalid. Functions that read or classify may wait. */

/* Addresses below this are a null pointer and an offset. */
#define LW_NULL_PAGE_SIZE 0x10000

/* Global memory is mapped in whole pages, of at least this many bits. */
#define LW_PAGE_BITS 12

/* When the registers of the access itself are not enough, all are read, in at most this many
 * warps. */
#define LW_MAX_REPLAYED_WARPS 64

/* Where a thread is, as seen from the access. In a loop it is both before and after, and on another
 * path neither. */
typedef enum
{
  LW_ACCESS_POSITION_BEFORE = 1 << 0,
  LW_ACCESS_POSITION_AFTER = 1 << 1,
  LW_ACCESS_POSITION_OUTSIDE = 1 << 2, /* in another function */
} LwAccessPosition;

typedef enum
{
  LW_FAULT_KIND_NONE, /* the exception is not about an address */
  LW_FAULT_KIND_MISALIGNED,
  LW_FAULT_KIND_UNMAPPED,
  LW_FAULT_KIND_OUT_OF_RANGE, /* of shared or local memory */
} LwFaultKind;

typedef enum
{
  LW_LANE_RESULT_ABSENT, /* it did not make the access */
  LW_LANE_RESULT_GOOD,
  LW_LANE_RESULT_BAD,
  LW_LANE_RESULT_ON_HOST,   /* in ordinary host memory, which only some systems let the GPU reach */
  LW_LANE_RESULT_NOT_SAVED, /* not in the dump, which may have left it out */
} LwLaneResult;

/* A warp that may be involved in a fault. */
typedef struct
{
  LwWarpSlot slot;
  guint64 order; /* of its threads in the grid */
  guint index;   /* in its block */

  guint32 whole_addresses; /* a bit for each lane; the others have only the low half */
  LwLaneResult lane_results[LW_WARP_SIZE];
  guint64 addresses[LW_WARP_SIZE];
  guint32 lost_lanes;    /* diverged or exited, and may have made the access */
  guint32 pending_lanes; /* may yet come to it */
  GError *error;         /* why its active lanes cannot be classified */
} LwCandidateWarp;

/* A pointer among the kernel's arguments. */
typedef struct
{
  char *name; /* NULL without debug information */
  guint64 address;
  gboolean is_readable;
} LwPointerArgument;

/* What one thread asked of a bulk copy or of TMA. */
typedef struct
{
  guint64 address; /* the first that it uses */
  guint size;
  LwLaneResult result;
  guint64 bad_address;       /* the first, unless the result is good */
  gboolean is_first_of_many; /* uncertain ones, of which any may have faulted */

  guint64 map_address; /* 0 if it is not known */
  gboolean has_map;    /* then the addresses are in the tensor, and no register held them */
  LwTensorMap map;
  gboolean has_coordinates;
  gint32 coordinates[LW_MAX_TENSOR_RANK];
} LwBulkCopy;

typedef struct
{
  const LwScope *scope; /* a thread of the reported warp */
  const LwKernel *kernel;
  const GArray *code; /* of the view's caches */
  guint index;        /* of the instruction */
  guint64 stop_pc;    /* of the reported warp */
  LwSassAccess access;
  LwFaultKind fault_kind;

  GArray *pointers;       /* of LwPointerArgument */
  gboolean has_apertures; /* only where the access is generic */
  LwApertures apertures;
  gboolean is_on_host; /* the bad addresses are in host memory */
  LwBulkCopy copy;     /* of the first faulting thread */

  /*< private >*/
  GHashTable *replays; /* by the stop and the lead */
  LwReplay *forecast;  /* NULL outside a kernel's own code */
  GHashTable *constants;
  GHashTable *positions;
  GHashTable *pages;  /* the LwLaneResult of each page that a predicted address has led to */
  LwDim3 cluster_dim; /* zeros if it is not known */
  guint n_replayed;
  gboolean has_chosen_side; /* of a copy */
  LwTrace *trace;           /* NULL until it is needed, and outside a kernel's own code */
  gboolean has_election;
  guint64 copy_order; /* of the warp that @copy is from, plus 1; or 0 */
  GHashTable *maps;   /* the bytes of each tensor map by its address; NULL if unreadable */
} LwAccessAnalysis;

/* lw-candidate-warps.c */

/* Call it once the instruction is known. */
void lw_access_analysis_prepare (LwAccessAnalysis *self);
void lw_access_analysis_clear (LwAccessAnalysis *self);
/* Where @pc is, as seen from the access. */
LwAccessPosition lw_access_analysis_locate (LwAccessAnalysis *self, guint64 pc);
/* Gives each lane that made the access its address, and LW_LANE_RESULT_GOOD until it is
 * classified. */
void lw_access_analysis_read_addresses (LwAccessAnalysis *self, LwCandidateWarp *candidate);
/* Whether lw_access_analysis_predict() accounts for all of this warp's lanes. */
gboolean lw_access_analysis_can_predict (LwAccessAnalysis *self, const LwCandidateWarp *candidate);
/* Works out a lane's access from its coordinates and the kernel's arguments, and reads no register.
 */
LwReplayResult lw_access_analysis_predict (LwAccessAnalysis *self,
                                           const LwCandidateWarp *candidate,
                                           guint lane,
                                           guint64 *address);
/* Only the coordinates of a lane, and the constants. */
void lw_access_analysis_start_lane (LwAccessAnalysis *self,
                                    const LwCandidateWarp *candidate,
                                    guint lane,
                                    LwRegisterSnapshot *snapshot);
/* Whether a lane that is now at @pc ran the instruction, and what its registers held then. */
LwTruth lw_access_analysis_recall (LwAccessAnalysis *self,
                                   LwCandidateWarp *candidate,
                                   guint lane,
                                   guint64 pc,
                                   LwRegisterSnapshot *before);
LwFocus
lw_candidate_warp_get_thread (const LwCandidateWarp *self, const LwKernel *kernel, guint lane);
/* A bit for each lane with this @result; none if the warp has an error. */
guint32 lw_candidate_warp_get_lanes (const LwCandidateWarp *self, LwLaneResult result);
void lw_candidate_warp_mark_faulting (LwCandidateWarp *self, guint32 lanes);

/* lw-bulk-copies.c: bulk copies and TMA, which a warp runs as one, for one of its threads. */

gboolean lw_access_analysis_is_bulk (const LwAccessAnalysis *self);
/* Gives each thread that issued the copy its address, and its result too. */
void lw_access_analysis_read_copies (LwAccessAnalysis *self, LwCandidateWarp *candidate);
/* For any other access of the reported warp: replaces its results with the lanes' first bad
 * addresses, if all lanes can be followed that far. */
void lw_access_analysis_trace_warp (LwAccessAnalysis *self, LwCandidateWarp *candidate);
/* Sentences that tell more of the first faulting thread's copy, or NULL. */
char *lw_access_analysis_describe_copy (const LwAccessAnalysis *self);

/* The constant @key, if it is one of the sizes of the launch. A dump may lack those. */
gboolean lw_kernel_get_size_constant (const LwKernel *kernel, guint32 key, guint32 *value);

/* lw-lane-results.c */

/* Finds the kernel's pointers, and the apertures of shared and local memory. */
void lw_access_analysis_read_layout (LwAccessAnalysis *self);
/* Decides which of the candidate's addresses are invalid. */
void lw_access_analysis_classify (LwAccessAnalysis *self, LwCandidateWarp *candidate);
/* The same for an address in any thread. FALSE if that depends on the thread, or too many pages
 * have been probed. */
gboolean
lw_access_analysis_classify_page (LwAccessAnalysis *self, guint64 address, LwLaneResult *result);
/* The space stays generic where the apertures are not known. */
LwAddress lw_access_analysis_resolve (const LwAccessAnalysis *self, guint64 address);
/* The argument that most likely points to the buffer around @address, or NULL. */
const LwPointerArgument *lw_access_analysis_find_pointer (const LwAccessAnalysis *self,
                                                          guint64 address);

/* lw-predicted-warps.c: for a whole GPU of warps, whose registers would take minutes to read. */

/* The lowest and the highest of some addresses. */
typedef struct
{
  guint64 low;
  guint64 high;
  guint n_warps; /* that they are from */
} LwAddressRange;

/* Whether predictions give the addresses that @examined was found to have. */
gboolean lw_access_analysis_check_prediction (LwAccessAnalysis *self,
                                              const LwCandidateWarp *examined);
/* Gives each lane its address and its result. FALSE, with nothing changed, if that takes registers.
 */
gboolean lw_access_analysis_predict_warp (LwAccessAnalysis *self, LwCandidateWarp *candidate);
/* Predicts only the first and the last active lane. */
gboolean lw_access_analysis_sample_warp (LwAccessAnalysis *self,
                                         const LwCandidateWarp *candidate,
                                         LwAddressRange *range);
void lw_address_range_add (LwAddressRange *self, const LwAddressRange *other);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwAccessAnalysis, lw_access_analysis_clear)
