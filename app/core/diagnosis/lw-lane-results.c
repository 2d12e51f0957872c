/* Classifies addresses as valid or invalid. */

#include <glib/gi18n.h>

#include "core/diagnosis/lw-candidate-warps.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/memory/lw-apertures.h"
#include "core/memory/lw-memory.h"
#include "core/values/lw-value.h"

#define MAX_FRAMES 64
#define MAX_NAMELESS_ARGUMENTS 32
#define MAX_PROBED_PAGES 16384
#define ADDRESS_BITS 57
/* An address this far above a pointer, or less, can be inside what it points to. */
#define MAX_BUFFER_SIZE (G_GUINT64_CONSTANT (1) << 32)

typedef struct
{
  const LwAccessAnalysis *analysis;
  LwCandidateWarp *candidate;
} Classification;

static gboolean
is_mapped (const LwScope *scope, LwSpace space, guint64 offset)
{
  return lw_memory_is_readable (scope, (LwAddress){ space, offset }, 1);
}

static void
pointer_clear (gpointer data)
{
  g_free (((LwPointerArgument *) data)->name);
}

static void
add_pointer (LwAccessAnalysis *self, const char *name, guint64 address)
{
  LwPointerArgument pointer = { g_strdup (name), address,
                                is_mapped (self->scope, LW_SPACE_GLOBAL, address) };

  g_array_append_val (self->pointers, pointer);
}

static void
read_named_pointers (LwAccessAnalysis *self)
{
  LwScope scope = *self->scope;
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (scope.job, &scope.context.focus, 0, MAX_FRAMES, NULL);
  g_autoptr (GPtrArray) locals = NULL;

  scope.context.frame = frames != NULL && frames->len > 0 ? (int) frames->len - 1 : 0;
  locals = lw_gdb_list_locals (scope.job, &scope.context, TRUE, NULL);
  for (guint i = 0; locals != NULL && i < locals->len; i++)
    {
      const LwRawValue *local = g_ptr_array_index (locals, i);
      g_autoptr (LwValue) value = local->is_argument ? lw_evaluate (&scope, local->name) : NULL;

      if (value != NULL && value->error == NULL && value->kind == LW_VALUE_POINTER &&
          value->bits >= LW_NULL_PAGE_SIZE)
        add_pointer (self, local->name, value->bits);
    }
}

/* 0 if it cannot be read. */
static guint64
read_constant_pair (const LwAccessAnalysis *self, guint offset)
{
  guint32 halves[2];

  for (guint i = 0; i < G_N_ELEMENTS (halves); i++)
    if (!lw_gdb_read_constant (self->scope->job, &self->scope->context.focus, 0,
                               offset + i * sizeof *halves, &halves[i]))
      return 0;
  return (guint64) halves[1] << 32 | halves[0];
}

/* Without -G the arguments have no names, and a struct hides its pointers; but their bytes are
 * there. What leads to memory is a pointer. So may be whatever is too wide for an int, since a dump
 * can leave its memory out. */
static void
read_nameless_pointers (LwAccessAnalysis *self)
{
  guint first = self->kernel->generation->parameters;

  for (guint i = 0; first != LW_OFFSET_UNKNOWN && i < MAX_NAMELESS_ARGUMENTS; i++)
    {
      guint offset = first + i * sizeof (guint64);
      guint64 address;

      if (!is_mapped (self->scope, LW_SPACE_PARAMETER, offset))
        break;
      address = read_constant_pair (self, offset);
      if (address >= LW_NULL_PAGE_SIZE && address >> ADDRESS_BITS == 0 &&
          (address > G_MAXUINT32 || is_mapped (self->scope, LW_SPACE_GLOBAL, address)))
        add_pointer (self, NULL, address);
    }
}

void
lw_access_analysis_read_layout (LwAccessAnalysis *self)
{
  self->pointers = g_array_new (FALSE, FALSE, sizeof (LwPointerArgument));
  g_array_set_clear_func (self->pointers, pointer_clear);
  if (self->fault_kind == LW_FAULT_KIND_MISALIGNED)
    return;

  read_named_pointers (self);
  read_nameless_pointers (self);
  self->has_apertures = self->access.space == LW_SPACE_GENERIC &&
                        lw_gdb_get_apertures (self->scope->job, self->kernel,
                                              &self->scope->context.focus, &self->apertures);
}

const LwPointerArgument *
lw_access_analysis_find_pointer (const LwAccessAnalysis *self, guint64 address)
{
  const LwPointerArgument *best = NULL;

  for (guint i = 0; i < self->pointers->len; i++)
    {
      const LwPointerArgument *pointer = &g_array_index (self->pointers, LwPointerArgument, i);

      if (address - pointer->address < MAX_BUFFER_SIZE &&
          (best == NULL || pointer->address > best->address))
        best = pointer;
    }
  return best;
}

LwAddress
lw_access_analysis_resolve (const LwAccessAnalysis *self, guint64 address)
{
  return self->has_apertures ? lw_apertures_resolve (&self->apertures, address)
                             : (LwAddress){ self->access.space, address };
}

static gboolean
has_readable_pointer (const LwAccessAnalysis *self)
{
  for (guint i = 0; i < self->pointers->len; i++)
    if (g_array_index (self->pointers, LwPointerArgument, i).is_readable)
      return TRUE;
  return FALSE;
}

/* What the debugger cannot read is not always what the GPU cannot reach. */
static LwLaneResult
classify_unreadable (const LwAccessAnalysis *self, const LwScope *scope, guint64 address)
{
  const LwPointerArgument *pointer = lw_access_analysis_find_pointer (self, address);

  if (address < LW_NULL_PAGE_SIZE || address >> ADDRESS_BITS != 0)
    return LW_LANE_RESULT_BAD;
  if (scope->view->pid != 0)
    return is_mapped (scope, LW_SPACE_HOST, address) ? LW_LANE_RESULT_ON_HOST : LW_LANE_RESULT_BAD;
  return (pointer != NULL ? pointer->is_readable : has_readable_pointer (self))
             ? LW_LANE_RESULT_BAD
             : LW_LANE_RESULT_NOT_SAVED;
}

/* Each exception comes from its own part of the hardware, and an address that leads to another part
 * cannot have caused it. */
static LwLaneResult
classify_address (const LwAccessAnalysis *self, const LwScope *scope, guint64 number)
{
  LwAddress address = lw_access_analysis_resolve (self, number);
  gboolean is_unmapped = self->fault_kind == LW_FAULT_KIND_UNMAPPED;

  if (self->fault_kind == LW_FAULT_KIND_MISALIGNED)
    return number % self->access.alignment == 0 ? LW_LANE_RESULT_GOOD : LW_LANE_RESULT_BAD;
  if (address.space != LW_SPACE_GENERIC && (address.space == LW_SPACE_GLOBAL) != is_unmapped)
    return LW_LANE_RESULT_GOOD;

  /* The blocks of a cluster have shared memories of one size, so its own stands for any. */
  if (address.space == LW_SPACE_SHARED && address.offset <= G_MAXUINT32 &&
      lw_apertures_get_share (scope, address.offset, NULL) != LW_SHARE_NONE)
    address.offset %= LW_APERTURE_SIZE;
  if (address.space == LW_SPACE_GENERIC ? lw_memory_locate (scope, number, &address) ||
                                              lw_apertures_find_foreign_block (scope, number, NULL)
                                        : is_mapped (scope, address.space, address.offset))
    return LW_LANE_RESULT_GOOD;
  return is_unmapped ? classify_unreadable (self, scope, number) : LW_LANE_RESULT_BAD;
}

gboolean
lw_access_analysis_classify_page (LwAccessAnalysis *self, guint64 address, LwLaneResult *result)
{
  gpointer page = GSIZE_TO_POINTER (address >> LW_PAGE_BITS);

  if (self->fault_kind == LW_FAULT_KIND_MISALIGNED)
    {
      *result = classify_address (self, self->scope, address);
      return TRUE;
    }
  if (self->fault_kind != LW_FAULT_KIND_UNMAPPED ||
      lw_access_analysis_resolve (self, address).space != LW_SPACE_GLOBAL)
    return FALSE;

  if (!g_hash_table_contains (self->pages, page))
    {
      if (g_hash_table_size (self->pages) >= MAX_PROBED_PAGES)
        return FALSE;
      g_hash_table_insert (self->pages, page,
                           GINT_TO_POINTER (classify_address (self, self->scope, address)));
    }
  *result = GPOINTER_TO_INT (g_hash_table_lookup (self->pages, page));
  return TRUE;
}

static void
classify_lane (LwJob *job, guint lane, gpointer data)
{
  const LwAccessAnalysis *analysis = ((Classification *) data)->analysis;
  LwCandidateWarp *candidate = ((Classification *) data)->candidate;
  LwScope scope = *analysis->scope;

  /* Shared memory is the block's, and local memory the thread's. */
  if (lw_access_analysis_resolve (analysis, candidate->addresses[lane]).space != LW_SPACE_GLOBAL)
    scope.context.focus = lw_candidate_warp_get_thread (candidate, analysis->kernel, lane);
  if (candidate->lane_results[lane] != LW_LANE_RESULT_ABSENT)
    candidate->lane_results[lane] = classify_address (analysis, &scope, candidate->addresses[lane]);
}

/* A dump need not hold shared and local memory. And in a cluster a block's shared addresses start
 * with its rank, so an address that is right but for that is bad only beside a good one. */
static gboolean
can_bound (const LwAccessAnalysis *self, const LwCandidateWarp *candidate, guint lane)
{
  LwAddress address = lw_access_analysis_resolve (self, candidate->addresses[lane]);
  LwScope scope = *self->scope;
  LwWord stack = { "R1" };

  scope.context.focus = lw_candidate_warp_get_thread (candidate, self->kernel, lane);
  if (address.space == LW_SPACE_SHARED && address.offset < LW_APERTURE_SIZE * LW_MAX_CLUSTER_SIZE &&
      address.offset >= LW_APERTURE_SIZE &&
      is_mapped (&scope, LW_SPACE_SHARED, address.offset % LW_APERTURE_SIZE))
    return FALSE;
  if (address.space != LW_SPACE_LOCAL && is_mapped (&scope, LW_SPACE_SHARED, 0))
    return TRUE;
  return address.space != LW_SPACE_SHARED &&
         lw_gdb_read_words (scope.job, &scope.context.focus, &stack, 1, NULL) &&
         is_mapped (&scope, LW_SPACE_LOCAL, stack.value);
}

void
lw_access_analysis_classify (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  guint32 bad;

  if (lw_access_analysis_is_bulk (self))
    return;
  if (candidate->error == NULL)
    lw_job_for_each (self->scope->job, LW_WARP_SIZE, classify_lane,
                     &(Classification){ self, candidate });

  /* The warp may have run on into a later turn of a loop. */
  if (self->fault_kind != LW_FAULT_KIND_OUT_OF_RANGE &&
      (candidate->error != NULL ||
       (lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_GOOD) |
        lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_ABSENT)) == G_MAXUINT32))
    lw_access_analysis_trace_warp (self, candidate);

  bad = lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_BAD);
  if (self->fault_kind == LW_FAULT_KIND_OUT_OF_RANGE && bad != 0 &&
      lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_GOOD) == 0 &&
      !can_bound (self, candidate, (guint) g_bit_nth_lsf (bad, -1)))
    lw_fail (&candidate->error, LW_ERROR_MEMORY,
             _ ("The bounds of shared and local memory are not known, so valid and invalid "
                "addresses cannot be distinguished."));
}
