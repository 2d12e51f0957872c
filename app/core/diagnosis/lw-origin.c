#include "core/diagnosis/lw-origin.h"

#include "core/base/lw-text.h"
#include "core/diagnosis/lw-provenance.h"
#include "core/gdb/lw-gdb-dump.h"
#include "core/memory/lw-memory.h"

#define ADDRESS_BITS 57
/* The driver maps device memory in pages of this many bits. */
#define LARGE_PAGE_BITS 21
#define MAX_ELEMENT_SIZE 16
/* An unsigned index this close below 2^32 was meant to be negative. */
#define MAX_UNDERFLOW (1 << 16)
#define FAR_DISTANCE (G_GUINT64_CONSTANT (1) << 36)
#define INDEX_RANGE (G_GINT64_CONSTANT (1) << 32)

typedef struct
{
  const LwAccessAnalysis *analysis;
  const LwArguments *arguments;
  LwProvenanceQuery query;
  LwOrigin candidates[LW_MAX_BASES];
  LwProvenance provenance;
} Trace;

static gboolean
looks_like_address (guint64 number)
{
  return number > G_MAXUINT32 && number >> ADDRESS_BITS == 0;
}

static gboolean
is_number (const LwArgument *argument)
{
  return argument->type != NULL &&
         lw_text_matches (argument->type,
                          "^((const|unsigned|long|int|double|size_t|u?int64_t) ?)+$");
}

/* Without a type, a zero passes for a pointer only if the address @is_low, and it is no struct's.
 */
static void
add_candidates (Trace *self, const LwArgument *argument, gboolean is_low)
{
  gboolean may_be_null = is_low && argument->type == NULL && argument->size == sizeof (guint64);
  for (guint offset = 0;
       offset + sizeof (guint64) <= argument->size && self->query.n_bases < LW_MAX_BASES;
       offset += sizeof (guint64))
    {
      LwOrigin candidate = { argument, offset };

      if (lw_arguments_get_number (self->arguments, argument->offset + offset, sizeof (guint64),
                                   &candidate.pointer) &&
          (lw_argument_is_pointer (argument) || (may_be_null && candidate.pointer == 0) ||
           (!is_number (argument) && looks_like_address (candidate.pointer))))
        {
          self->candidates[self->query.n_bases] = candidate;
          self->query.bases[self->query.n_bases++] = argument->offset + offset;
        }
    }
}

static gboolean
read_constant (guint offset, guint32 *value, gconstpointer data)
{
  const Trace *self = data;
  guint64 number;

  if (lw_kernel_get_size_constant (self->analysis->kernel, LW_SASS_CONSTANT (0, offset), value))
    return TRUE;
  if (!lw_arguments_get_number (self->arguments, offset, sizeof *value, &number))
    return FALSE;
  *value = (guint32) number;
  return TRUE;
}

static void
trace_in_thread (gpointer data)
{
  Trace *self = data;

  self->provenance = lw_provenance_trace (self->analysis->code, self->analysis->index,
                                          &self->analysis->access, &self->query);
}

static gboolean
is_mapped (const LwAccessAnalysis *analysis, LwSpace space, guint64 address)
{
  return lw_memory_is_readable (analysis->scope, (LwAddress){ space, address }, 1) ||
         lw_gdb_dump_has_managed (analysis->scope->job, address);
}

/* Where a 64-bit offset is added to a pointer and neither has a type, only one leads to memory. */
static LwOrigin
choose (const Trace *self)
{
  gboolean is_alone = __builtin_popcountll (self->provenance.bases) == 1;
  LwOrigin origin = { 0 };

  for (guint i = 0; i < self->query.n_bases; i++)
    if (self->provenance.bases >> i & 1 &&
        (is_alone || is_mapped (self->analysis, LW_SPACE_GLOBAL, self->candidates[i].pointer)))
      {
        if (origin.argument != NULL)
          return (LwOrigin){ 0 };
        origin = self->candidates[i];
      }
  return origin;
}

static LwFlaw
check_pointer (const LwAccessAnalysis *analysis, const LwOrigin *origin, guint64 address)
{
  const LwScope *scope = analysis->scope;
  guint64 pointer = origin->pointer;

  if (pointer == 0)
    return LW_FLAW_NULL;
  if (is_mapped (analysis, LW_SPACE_GLOBAL, pointer))
    return LW_FLAW_UNKNOWN;
  if (scope->view->pid != 0 && is_mapped (analysis, LW_SPACE_HOST, pointer))
    return analysis->is_on_host ? LW_FLAW_ON_HOST : LW_FLAW_UNKNOWN;
  if (pointer >> LW_PAGE_BITS == address >> LW_PAGE_BITS ||
      !(lw_gdb_get_dump_omissions (scope->job) & LW_OMITS_GLOBAL))
    return LW_FLAW_UNMAPPED;
  return pointer >> LARGE_PAGE_BITS == address >> LARGE_PAGE_BITS ? LW_FLAW_SAME_PAGE
                                                                  : LW_FLAW_UNKNOWN;
}

static guint64
get_distance (guint64 a, guint64 b)
{
  return a > b ? a - b : b - a;
}

/* A block that has been freed lies among the others, and a pointer that was miscalculated does not.
 */
static void
find_neighbour (const Trace *self, LwOrigin *origin)
{
  guint64 least = G_MAXUINT64;

  for (guint i = 0; i < self->query.n_bases; i++)
    {
      const LwOrigin *other = &self->candidates[i];

      if (other->argument->size == sizeof (guint64) &&
          get_distance (other->pointer, origin->pointer) < least &&
          is_mapped (self->analysis, LW_SPACE_GLOBAL, other->pointer))
        {
          least = get_distance (other->pointer, origin->pointer);
          origin->neighbour = least >= FAR_DISTANCE ? other->argument : NULL;
          origin->neighbour_pointer = other->pointer;
        }
    }
}

/* An overflow is seen in the arithmetic, or else by the memory that is there without it. */
static LwFlaw
check_index (const Trace *self, guint64 pointer, guint64 address)
{
  gint64 distance = (gint64) (address - pointer);

  for (gint64 size = 1; size <= MAX_ELEMENT_SIZE; size *= 2)
    {
      gint64 index = distance / size;
      gboolean is_negative_int = index < 0 && index >= G_MININT32;

      if (index < INDEX_RANGE && index >= INDEX_RANGE - MAX_UNDERFLOW)
        return LW_FLAW_INDEX_TOO_LARGE;
      if (is_negative_int && self->provenance.overflow != LW_OVERFLOW_NONE)
        return self->provenance.overflow == LW_OVERFLOW_SIGN ? LW_FLAW_INDEX_TOO_SMALL
                                                             : LW_FLAW_INDEX_NEGATIVE;
      if (is_negative_int && index <= G_MININT32 / 2 &&
          is_mapped (self->analysis, LW_SPACE_GLOBAL, address + (guint64) (size * INDEX_RANGE)) &&
          is_mapped (self->analysis, LW_SPACE_GLOBAL, pointer + (guint64) (size * G_MAXINT32)))
        return LW_FLAW_INDEX_TOO_SMALL;
    }
  return LW_FLAW_UNKNOWN;
}

LwOrigin
lw_origin_find (const LwAccessAnalysis *analysis,
                const LwArguments *arguments,
                const LwFaultingThread *thread)
{
  const LwFaultingThread first = thread != NULL ? *thread : (LwFaultingThread){ 0 };
  LwDim3 place = first.thread.thread;
  LwDim3 block = first.thread.block;
  Trace trace = { analysis,
                  arguments,
                  { .coordinates = { place.x, place.y, place.z, block.x, block.y, block.z,
                                     lw_lane_index_of (place, analysis->kernel->block_dim) },
                    .read_constant = read_constant,
                    .data = &trace,
                    .is_any_thread = thread == NULL } };
  LwOrigin origin = { 0 };

  if (arguments == NULL || analysis->code == NULL || !lw_flow_is_kernel (analysis->code))
    return origin;
  /* These addresses come from a tensor map, or are not those of the instruction's first side. */
  if (analysis->copy.has_map ||
      (analysis->access.copy != LW_COPY_NONE && analysis->access.space == LW_SPACE_SHARED))
    return origin;
  if (thread != NULL && !thread->has_address && lw_access_analysis_is_bulk (analysis))
    return origin;

  for (guint i = 0; i < arguments->list->len; i++)
    add_candidates (&trace, lw_arguments_at (arguments, i),
                    first.has_address && first.address <= G_MAXUINT32);
  lw_fiber_run_in_thread (trace_in_thread, &trace);
  origin = choose (&trace);
  if (origin.argument == NULL)
    return origin;

  if (analysis->fault_kind == LW_FAULT_KIND_MISALIGNED)
    {
      guint alignment = analysis->access.alignment;

      if (origin.pointer % alignment != 0 &&
          (thread == NULL || (first.address - origin.pointer) % alignment == 0))
        origin.flaw = LW_FLAW_MISALIGNED;
    }
  else if (analysis->fault_kind == LW_FAULT_KIND_UNMAPPED)
    {
      origin.flaw = check_pointer (analysis, &origin, first.address);
      if (origin.flaw == LW_FLAW_UNMAPPED)
        find_neighbour (&trace, &origin);
      else if (origin.flaw == LW_FLAW_UNKNOWN && thread != NULL)
        origin.flaw = check_index (&trace, origin.pointer, first.address);
    }
  return origin;
}
