/* Puts a fault into words. */

#include "core/diagnosis/lw-fault-text.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/memory/lw-memory.h"

#define FAR_BLOCKS 1000

/* "0–15, 20" */
static char *
lw_mask_to_ranges (guint32 mask)
{
  GString *text = g_string_new (NULL);

  for (int first = g_bit_nth_lsf (mask, -1), last; first >= 0; first = g_bit_nth_lsf (mask, last))
    {
      for (last = first; last < 31 && mask >> (last + 1) & 1;)
        last++;
      g_string_append_printf (text, "%s%d", text->len > 0 ? ", " : "", first);
      if (last > first)
        g_string_append_printf (text, "–%d", last);
    }
  return g_string_free (text, FALSE);
}

char *
lw_warp_fault_describe (const LwWarpFault *self)
{
  g_autofree char *block = lw_dim3_to_string (self->block);
  g_autofree char *lanes = lw_mask_to_ranges (self->faulting_lanes);

  if (self->faulting_lanes == 0)
    return g_strdup_printf (_ ("Block %s, warp %u: reported by the hardware"), block,
                            self->warp_index);
  return g_strdup_printf (ngettext ("Block %s, warp %u: lane %s", "Block %s, warp %u: lanes %s",
                                    (gulong) __builtin_popcount (self->faulting_lanes)),
                          block, self->warp_index, lanes);
}

char *
lw_fault_describe_rest (guint n_warps)
{
  return g_strdup_printf (ngettext ("and %u more warp", "and %u more warps", n_warps), n_warps);
}

static char *
describe_no_thread (const LwFault *self)
{
  return g_strdup_printf (_ ("The faulting thread cannot be determined. %s"),
                          self->unknown_because);
}

char *
lw_fault_dup_explanation (const LwFault *self)
{
  if (self->summary != NULL)
    return g_strdup (self->summary);
  if (!self->is_settled)
    return g_strdup (_ ("Looking for the faulting threads…"));
  return describe_no_thread (self);
}

char *
lw_fault_describe_caveat (guint n_not_examined, guint n_elsewhere)
{
  if (n_not_examined > 0)
    return g_strdup_printf (ngettext ("The list may be incomplete: %u more warp is at the faulting "
                                      "instruction and was not analysed.",
                                      "The list may be incomplete: %u more warps are at the "
                                      "faulting instruction and were not analysed.",
                                      n_not_examined),
                            n_not_examined);
  if (n_elsewhere > 0)
    return g_strdup_printf (
        ngettext ("Threads of %u warp are elsewhere, and may have the same fault.",
                  "Threads of %u warps are elsewhere, and may have the same fault.", n_elsewhere),
        n_elsewhere);
  return NULL;
}

static char *
describe_who (const LwFault *self, const LwKernel *kernel)
{
  const LwFocus *first = &g_array_index (self->threads, LwFaultingThread, 0).thread;
  g_autofree char *thread = lw_dim3_to_string (first->thread);
  g_autofree char *block = lw_dim3_to_string (first->block);

  if (self->threads->len > 1)
    return g_strdup_printf (ngettext ("%u thread", "%u threads", self->threads->len),
                            self->threads->len);
  if (lw_dim3_volume (kernel->grid_dim) == 1)
    return g_strdup_printf (_ ("thread %s"), thread);
  return g_strdup_printf (_ ("thread %s of block %s"), thread, block);
}

/* What a lane that did not fault accessed with the same instruction, or 0. */
static guint64
get_good_address (const LwCandidateWarp *candidate)
{
  guint32 lanes = lw_candidate_warp_get_lanes (candidate, LW_LANE_RESULT_GOOD);

  return lanes != 0 ? candidate->addresses[g_bit_nth_lsf (lanes, -1)] : 0;
}

/* The pointer that the warp's good lanes use, else the nearest. */
static const LwPointerArgument *
choose_base_pointer (const LwAccessAnalysis *analysis, guint64 good, guint64 address)
{
  const LwPointerArgument *best = NULL;

  if (good != 0)
    return lw_access_analysis_find_pointer (analysis, good);
  for (guint i = 0; i < analysis->pointers->len; i++)
    {
      const LwPointerArgument *pointer = &g_array_index (analysis->pointers, LwPointerArgument, i);

      if (best == NULL || ABS ((gint64) (address - pointer->address) / 2) <
                              ABS ((gint64) (address - best->address) / 2))
        best = pointer;
    }
  return best;
}

char *
lw_fault_describe_range (const LwAccessAnalysis *analysis,
                         const LwAddressRange *range,
                         guint n_resident)
{
  const LwPointerArgument *base = lw_access_analysis_find_pointer (analysis, range->low);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *size = NULL;
  g_autofree char *name = NULL;

  if (range->n_warps == n_resident)
    g_string_printf (text, _ ("All %u resident warps are at the faulting instruction."),
                     n_resident);
  else
    g_string_printf (text, _ ("%u of the %u resident warps are at the faulting instruction."),
                     range->n_warps, n_resident);
  g_string_append_c (text, ' ');

  if (base != NULL && base == lw_access_analysis_find_pointer (analysis, range->high))
    {
      size = lw_describe_distance (range->high + analysis->access.size - base->address);
      name = base->name != NULL ? g_strdup_printf ("`%s`", base->name)
                                : g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", base->address);
      /* Translators: a size, and the name or the value of a pointer. */
      g_string_append_printf (text,
                              _ ("Their addresses, sampled in two lanes of each warp, all lie "
                                 "within %s of the same kernel argument, %s."),
                              size, name);
    }
  else
    g_string_append_printf (
        text,
        _ ("Their addresses, sampled in two lanes of each warp, all lie between 0x%lx and 0x%lx."),
        (gulong) range->low, (gulong) range->high);

  return g_strconcat (text->str, " ",
                      _ ("The list may be incomplete: the dump does not hold that memory, so only "
                         "threads on the page of the reported fault are known to have faulted."),
                      NULL);
}

static char *
describe_outside (LwSpace space)
{
  return g_strdup (space == LW_SPACE_SHARED  ? _ ("outside the block’s shared memory")
                   : space == LW_SPACE_LOCAL ? _ ("outside the thread’s local memory")
                                             : _ ("outside shared and local memory"));
}

static LwSpace
find_space (const LwAccessAnalysis *analysis, guint64 number)
{
  LwAddress address = lw_access_analysis_resolve (analysis, number);

  if (address.space == LW_SPACE_GENERIC)
    lw_memory_locate (analysis->scope, number, &address);
  return address.space;
}

static char *
describe_region (const LwAccessAnalysis *analysis,
                 const LwCandidateWarp *reported,
                 const LwOrigin *origin,
                 guint64 number)
{
  guint64 good = get_good_address (reported);
  LwSpace meant = good != 0 ? find_space (analysis, good) : LW_SPACE_GLOBAL;
  const LwPointerArgument *landmark;
  g_autofree char *name = NULL;

  if (analysis->fault_kind == LW_FAULT_KIND_OUT_OF_RANGE)
    return describe_outside (lw_access_analysis_resolve (analysis, number).space);
  if (origin->argument != NULL ? origin->flaw == LW_FLAW_NULL : number < LW_NULL_PAGE_SIZE)
    return g_strdup (_ ("through a null pointer"));
  /* A wild index into a shared or local array leaves its aperture, and lands in global
   * addresses. */
  if (meant == LW_SPACE_SHARED || meant == LW_SPACE_LOCAL)
    return describe_outside (meant);
  if (analysis->is_on_host)
    return g_strdup (_ ("in host memory that the GPU cannot reach"));
  if (origin->flaw == LW_FLAW_UNMAPPED || origin->flaw == LW_FLAW_SAME_PAGE)
    return g_strdup (_ ("where the GPU has no memory"));
  if (origin->argument != NULL)
    {
      name = lw_origin_describe_pointer (origin);
      return lw_describe_offset (number, origin->pointer, name);
    }

  landmark = choose_base_pointer (analysis, good, number);
  if (landmark == NULL || landmark->name == NULL || analysis->copy.has_map)
    return g_strdup (_ ("where the GPU has no memory"));
  if (number == landmark->address)
    return g_strdup_printf (_ ("at `%s`, where the GPU has no memory"), landmark->name);
  name = g_strdup_printf ("`%s`", landmark->name);
  return lw_describe_offset (number, landmark->address, name);
}

static char *
describe_misalignment (const LwFault *self, const LwOrigin *origin, guint alignment)
{
  const LwFaultingThread *first = &g_array_index (self->threads, LwFaultingThread, 0);
  g_autofree char *name = origin->argument != NULL && origin->flaw == LW_FLAW_UNKNOWN
                              ? lw_origin_describe_pointer (origin)
                              : NULL;
  g_autofree char *offset = NULL;
  GString *text = g_string_new (NULL);

  if (self->threads->len == 1 && first->has_address)
    g_string_printf (text, _ ("at 0x%lx, which is not a multiple of %u"), (gulong) first->address,
                     alignment);
  else if (first->has_address)
    g_string_printf (text, _ ("at an address that is not a multiple of %u, the first at 0x%lx"),
                     alignment, (gulong) first->address);
  else
    g_string_printf (text, _ ("at an address that is not a multiple of %u, and ends in 0x%08x"),
                     alignment, (guint32) first->address);

  if (name != NULL)
    {
      offset = first->has_address ? lw_describe_offset (first->address, origin->pointer, name)
                                  : g_strdup_printf (_ ("through %s"), name);
      g_string_append_printf (text, ", %s", offset);
    }
  return g_string_free (text, FALSE);
}

static char *
describe_where (const LwFault *self,
                const LwAccessAnalysis *analysis,
                const LwCandidateWarp *reported,
                const LwOrigin *origin)
{
  const LwFaultingThread *first = &g_array_index (self->threads, LwFaultingThread, 0);
  g_autofree char *address = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", first->address);
  g_autofree char *region = NULL;

  if (analysis->fault_kind == LW_FAULT_KIND_MISALIGNED)
    return describe_misalignment (self, origin, analysis->access.alignment);

  region = analysis->fault_kind != LW_FAULT_KIND_NONE
               ? describe_region (analysis, reported, origin, first->address)
               : g_strdup (_ ("which the Memory Checker rejected"));
  return g_strdup_printf (self->threads->len > 1 ? _ ("at bad addresses, the first at %s, %s")
                                                 : _ ("at %s, %s"),
                          address, region);
}

static char *
describe_access (const LwSassAccess *access, const char *who, const char *where)
{
  guint size = access->size;

  switch (access->kind)
    {
    case LW_ACCESS_READ:
      /* Translators: who, how many, and where ("at 0x10, through a null pointer"). */
      return g_strdup_printf (ngettext ("%s read %u byte %s", "%s read %u bytes %s", size), who,
                              size, where);
    case LW_ACCESS_WRITE:
      return g_strdup_printf (ngettext ("%s wrote %u byte %s", "%s wrote %u bytes %s", size), who,
                              size, where);
    default:
      return g_strdup_printf (
          ngettext ("%s atomically changed %u byte %s", "%s atomically changed %u bytes %s", size),
          who, size, where);
    }
}

static gboolean
is_use_after_free (const LwFault *self, const LwAccessAnalysis *analysis, const LwFaultBlock *block)
{
  return block != NULL && block->is_freed && self->address - block->address < block->size &&
         analysis->fault_kind != LW_FAULT_KIND_MISALIGNED;
}

/* NULL where it would add nothing. */
static char *
describe_neighbour (const LwFault *self, const LwOrigin *origin, const LwFaultBlock *block)
{
  g_autofree char *name = block != NULL ? lw_fault_block_describe (block) : NULL;
  g_autofree char *distance = NULL;
  guint64 end;

  if (block == NULL || self->address == 0 || origin->flaw == LW_FLAW_ON_HOST)
    return NULL;
  end = block->address + block->size;
  if (self->address >= block->address && self->address < end)
    return g_strdup_printf (_ ("the address is inside %s"), name);
  /* That far away, the distance from the pointer has said it all. */
  if (origin->argument != NULL && origin->pointer - block->address < block->size &&
      (self->address > end ? self->address - end : block->address - self->address) / FAR_BLOCKS >
          block->size)
    return g_strdup_printf (_ ("the pointer is into %s"), name);
  if (self->address == end)
    return g_strdup_printf (_ ("the address is just past the end of %s"), name);

  distance = lw_describe_distance (self->address > end ? self->address - end
                                                       : block->address - self->address);
  return g_strdup_printf (self->address > end ? _ ("the address is %s past the end of %s")
                                              : _ ("the address is %s before %s"),
                          distance, name);
}

/* Takes @clause, which may be NULL. */
static void
append_clause (GString *text, const char *separator, char *clause)
{
  if (clause != NULL)
    g_string_append_printf (text, "%s%s", separator, clause);
  g_free (clause);
}

char *
lw_fault_describe_threads (const LwFault *self,
                           const LwAccessAnalysis *analysis,
                           const LwCandidateWarp *reported,
                           const LwOrigin *origin,
                           const LwFaultHistory *history)
{
  g_autofree char *who = describe_who (self, analysis->kernel);
  gboolean is_freed = is_use_after_free (self, analysis, history->block);
  g_autofree char *block = is_freed ? lw_fault_block_describe (history->block) : NULL;
  g_autofree char *where = NULL;
  GString *text = g_string_new (NULL);

  if (self->assertion.expression != NULL)
    g_string_printf (text, _ ("%s failed the assertion `%s`"), who, self->assertion.expression);
  else if (lw_fault_is_assert (self))
    g_string_printf (text, _ ("%s failed the assertion"), who);
  else if (self->exception == NULL &&
           !g_array_index (self->threads, LwFaultingThread, 0).has_address)
    g_string_printf (text, _ ("the Memory Checker stopped %s"), who);
  else if (lw_access_analysis_is_bulk (analysis) &&
           !g_array_index (self->threads, LwFaultingThread, 0).has_address)
    g_string_printf (text, _ ("%s issued the copy, whose bad address cannot be derived"), who);
  else
    {
      where = is_freed ? g_strdup_printf (_ ("inside %s"), block)
                       : describe_where (self, analysis, reported, origin);
      append_clause (text, "", describe_access (&analysis->access, who, where));
    }

  if (!is_freed)
    {
      append_clause (text, ": ", lw_origin_describe_flaw (origin, analysis->access.alignment));
      append_clause (text, "; ", describe_neighbour (self, origin, history->block));
    }
  append_clause (text, "; ", lw_fault_history_describe_launch (history));
  if (is_freed)
    append_clause (text, "; ", lw_origin_describe_flaw (origin, analysis->access.alignment));
  append_clause (text, ". ", lw_access_analysis_describe_copy (analysis));
  return g_string_free (text, FALSE);
}

char *
lw_fault_describe_unknown (const LwFault *self,
                           const LwAccessAnalysis *analysis,
                           const LwOrigin *origin,
                           const LwFaultHistory *history)
{
  g_autofree char *name = origin->argument != NULL ? lw_origin_describe_pointer (origin) : NULL;
  g_autofree char *block =
      name != NULL && history->block != NULL ? lw_fault_block_describe (history->block) : NULL;
  g_autofree char *launch = lw_fault_history_describe_launch (history);
  GString *text = g_string_new (NULL);

  append_clause (text, "", describe_no_thread (self));
  if (block != NULL)
    append_clause (text, " ",
                   g_strdup_printf (_ ("The address was computed from %s, which points into %s"),
                                    name, block));
  else if (name != NULL)
    append_clause (text, " ", g_strdup_printf (_ ("The address was computed from %s"), name));
  if (name != NULL)
    {
      append_clause (text, "; ", lw_origin_describe_flaw (origin, analysis->access.alignment));
      g_string_append_c (text, '.');
    }
  /* Translators: "launched from a.cu:9" */
  append_clause (text, " ",
                 launch != NULL ? g_strdup_printf (_ ("The kernel was %s."), launch) : NULL);
  return g_string_free (text, FALSE);
}
