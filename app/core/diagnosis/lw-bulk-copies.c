/* A bulk copy faults long after it was issued, and a thread in a pipeline has often issued others
 * by then. So the thread is followed from the start of the kernel to its first bad copy. Where that
 * takes values from memory, its registers may still show the latest. An ordinary access in a loop
 * is followed in the same way, once its registers have shown nothing. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/diagnosis/lw-candidate-warps.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/memory/lw-memory.h"

/* Of the lanes whose registers are read. */
#define MAX_RECALLS 512

typedef struct
{
  LwAccessAnalysis *analysis;
  gboolean issues; /* the instruction, for certain */
  guint turn;      /* of its loops, at @copy */
  LwBulkCopy copy;
} Lane;

gboolean
lw_access_analysis_is_bulk (const LwAccessAnalysis *self)
{
  return self->access.copy == LW_COPY_BULK || self->access.copy == LW_COPY_TENSOR;
}

/* Keeps the first page that is not good. FALSE if one cannot be classified. */
static gboolean
classify_range (LwAccessAnalysis *self, guint64 start, guint size, LwBulkCopy *copy)
{
  const guint64 page_size = 1 << LW_PAGE_BITS;

  for (guint64 address = start; address - start < size && copy->result == LW_LANE_RESULT_GOOD;
       address += page_size - address % page_size)
    {
      copy->bad_address = address;
      if (!lw_access_analysis_classify_page (self, address, &copy->result))
        return FALSE;
    }
  return TRUE;
}

static const guint8 *
read_map (LwAccessAnalysis *self, guint64 address)
{
  gpointer key = GSIZE_TO_POINTER (address);

  if (!g_hash_table_contains (self->maps, key))
    {
      g_autofree guint8 *bytes = g_malloc (LW_TENSOR_MAP_SIZE);
      gboolean is_read = lw_memory_read_whole (self->scope, (LwAddress){ LW_SPACE_GLOBAL, address },
                                               LW_TENSOR_MAP_SIZE, bytes);

      g_hash_table_insert (self->maps, key, is_read ? g_steal_pointer (&bytes) : NULL);
    }
  return g_hash_table_lookup (self->maps, key);
}

/* The hardware leaves out the part of a box that is outside the tensor. */
static gboolean
classify_box (LwAccessAnalysis *self, LwBulkCopy *copy)
{
  gboolean is_first = TRUE;

  copy->size = copy->map.box_size;
  for (guint row = 0; row < lw_tensor_map_count_rows (&copy->map); row++)
    {
      guint64 address;
      guint size;

      if (!lw_tensor_map_get_row (&copy->map, copy->coordinates, row, &address, &size))
        continue;
      if (is_first)
        copy->address = address;
      is_first = FALSE;
      if (!classify_range (self, address, size, copy))
        return FALSE;
    }
  return TRUE;
}

static void
read_tensor_operands (LwAccessAnalysis *self, const LwRegisterSnapshot *registers, LwBulkCopy *copy)
{
  const LwSassAccess *access = &self->access;
  const guint8 *bytes = NULL;
  LwSassAccess map;

  copy->has_coordinates = TRUE;
  for (guint i = 0; i < access->rank; i++)
    {
      copy->has_coordinates &= registers->known[access->coordinate_slot + i] != FALSE;
      copy->coordinates[i] = (gint32) registers->values[access->coordinate_slot + i];
    }

  if (lw_sass_parse_access (lw_flow_get_text (self->code, self->index), &map) &&
      lw_register_snapshot_get_address (registers, &map, &copy->map_address))
    bytes = read_map (self, copy->map_address);
  copy->has_map = bytes != NULL && copy->map_address % map.alignment == 0 &&
                  lw_tensor_map_parse (&copy->map, bytes) && copy->map.rank == access->rank;
  copy->size = copy->has_map ? copy->map.box_size : LW_TENSOR_MAP_SIZE;
}

/* TMA raises Illegal Instruction for a tensor map that is unreadable or invalid. After any other
 * exception the map was good, even if a dump lacks it. */
static gboolean
is_map_at_fault (const LwAccessAnalysis *self)
{
  const LwView *view = self->scope->view;
  const char *exception = view->warp.lanes[view->lane].exception;

  return exception != NULL && strstr (exception, "Illegal Instruction") != NULL;
}

/* The result stays LW_LANE_RESULT_ABSENT if it cannot be told. */
static LwBulkCopy
read_copy (LwAccessAnalysis *self, const LwRegisterSnapshot *registers)
{
  const LwSassAccess *access = &self->access;
  LwBulkCopy copy = { .size = access->size, .result = LW_LANE_RESULT_GOOD };
  gboolean is_known = lw_register_snapshot_get_address (registers, access, &copy.address);

  if (access->copy == LW_COPY_TENSOR)
    read_tensor_operands (self, registers, &copy);
  else if (access->copy == LW_COPY_BULK)
    {
      is_known &= registers->known[access->size_slot] != FALSE;
      copy.size = LW_BULK_SIZE (registers->values[access->size_slot]);
    }

  /* The Memory Checker has classified it already. */
  if (self->pointers == NULL)
    {
      copy.result = LW_LANE_RESULT_BAD;
      copy.bad_address = copy.address;
    }
  else if (self->fault_kind == LW_FAULT_KIND_MISALIGNED)
    is_known = is_known && classify_range (self, copy.address, 1, &copy);
  else if (access->copy != LW_COPY_TENSOR)
    is_known = is_known && classify_range (self, copy.address, copy.size, &copy);
  else if (is_map_at_fault (self))
    is_known = is_known && !copy.has_map && classify_range (self, copy.address, copy.size, &copy) &&
               copy.result != LW_LANE_RESULT_GOOD;
  else
    is_known = is_known && copy.has_map && copy.has_coordinates && classify_box (self, &copy);

  if (!is_known)
    copy.result = LW_LANE_RESULT_ABSENT;
  return copy;
}

static gboolean
is_suspect (const LwBulkCopy *copy)
{
  return copy->result > LW_LANE_RESULT_GOOD;
}

/* Memory that a dump lacks may have been good, so a copy that is surely bad is worth waiting for.
 */
static gboolean
on_copy (const LwRegisterSnapshot *registers, guint n_turns, gpointer data)
{
  Lane *lane = data;
  LwTruth condition =
      lw_emulator_test (&(LwEmulator){ (LwRegisterSnapshot *) registers, registers },
                        &lane->analysis->access.condition);
  LwBulkCopy copy = { 0 };

  if (condition == LW_TRUTH_NO)
    return TRUE;
  if (condition == LW_TRUTH_YES)
    copy = read_copy (lane->analysis, registers);

  lane->issues = TRUE;
  if (!is_suspect (&lane->copy) || copy.result == LW_LANE_RESULT_BAD)
    {
      lane->copy = copy;
      lane->turn = n_turns;
    }
  else if (copy.result != LW_LANE_RESULT_GOOD)
    lane->copy.is_first_of_many = TRUE;
  return copy.result == LW_LANE_RESULT_GOOD ||
         (copy.result == LW_LANE_RESULT_NOT_SAVED && !lane->copy.is_first_of_many);
}

/* Returns whether it has come to the thread's end. */
static gboolean
trace_lane (Lane *self, const LwCandidateWarp *candidate, guint lane)
{
  LwAccessAnalysis *analysis = self->analysis;
  LwRegisterSnapshot thread;

  if (analysis->trace == NULL && lw_flow_is_kernel (analysis->code))
    analysis->trace = lw_trace_new (analysis->code, analysis->index);
  lw_access_analysis_start_lane (analysis, candidate, lane, &thread);
  return analysis->trace != NULL && lw_trace_run (analysis->trace, &thread, on_copy, self);
}

static gboolean
is_reported (const LwAccessAnalysis *self, const LwCandidateWarp *candidate)
{
  const LwWarp *warp = &self->scope->view->warp;

  return candidate->index == warp->index && lw_dim3_equal (candidate->slot.block, warp->block);
}

/* Returns whether all is known of the lane. @pc is 0 if it has exited. Only in the reported warp,
 * or behind the last copy, is it certain that the first bad one has been issued. */
static gboolean
read_lane (Lane *self, LwCandidateWarp *candidate, guint lane, guint64 pc, gboolean has_issuer)
{
  LwAccessAnalysis *analysis = self->analysis;
  LwAccessPosition position =
      pc != 0 ? lw_access_analysis_locate (analysis, pc) : LW_ACCESS_POSITION_AFTER;
  LwRegisterSnapshot registers;
  LwTruth has_run;

  if (position == 0 || (trace_lane (self, candidate, lane) && !is_suspect (&self->copy)))
    return TRUE;
  if (is_suspect (&self->copy) && position != LW_ACCESS_POSITION_BEFORE &&
      (is_reported (analysis, candidate) || position == LW_ACCESS_POSITION_AFTER))
    return TRUE;

  self->copy.result = LW_LANE_RESULT_ABSENT;
  if (pc == 0 || (has_issuer && !self->issues) || analysis->n_replayed++ >= MAX_RECALLS)
    return FALSE;

  has_run = lw_access_analysis_recall (analysis, candidate, lane, pc, &registers);
  if (has_run == LW_TRUTH_YES)
    *self = (Lane){ analysis, TRUE, 0, read_copy (analysis, &registers) };
  return is_suspect (&self->copy) ||
         (!(position & LW_ACCESS_POSITION_BEFORE) &&
          (has_run == LW_TRUTH_NO || self->copy.result == LW_LANE_RESULT_GOOD));
}

static guint
count_lanes (const LwAccessAnalysis *self, const LwCandidateWarp *candidate)
{
  return (guint) MIN (lw_dim3_volume (self->kernel->block_dim) -
                          (guint64) candidate->index * LW_WARP_SIZE,
                      self->access.n_lanes);
}

/* Lanes that run side by side have not come past the turn in which the first fails. Returns that
 * one, or NULL. */
static const Lane *
take_first_turn (LwCandidateWarp *candidate, const Lane *lanes)
{
  const Lane *first = NULL;

  for (guint i = 0; i < LW_WARP_SIZE; i++)
    if (is_suspect (&lanes[i].copy) && (first == NULL || lanes[i].turn < first->turn))
      first = &lanes[i];

  for (guint i = 0; first != NULL && i < LW_WARP_SIZE; i++)
    if (is_suspect (&lanes[i].copy) && lanes[i].turn == first->turn)
      {
        candidate->lane_results[i] = lanes[i].copy.result;
        candidate->addresses[i] = lanes[i].copy.bad_address;
        candidate->whole_addresses |= 1U << i;
      }
    else if (is_suspect (&lanes[i].copy))
      candidate->pending_lanes |= 1U << i;
  return first;
}

/* Where the compiler has merged the lanes' conditions in a vote or an election, only the lane that
 * issues the copy can tell what comes of that. */
static gboolean
has_election (const LwAccessAnalysis *self)
{
  for (guint i = 0; i < self->index; i++)
    {
      LwEmulatorStep step;

      lw_emulator_step_init (&step, self->code, i);
      if (lw_sass_is (&step.op, " ELECT VOTEU ") && !step.is_in_turn)
        return TRUE;
    }
  return FALSE;
}

/* The hardware has seen a fault in this warp. If one thread alone can have caused it, that is the
 * one, whatever is known of its address. */
static void
take_sole_issuer (LwAccessAnalysis *self,
                  LwCandidateWarp *candidate,
                  Lane *lanes,
                  const Lane **first)
{
  guint32 possible = candidate->lost_lanes | candidate->whole_addresses | candidate->pending_lanes;
  int lane = g_bit_nth_lsf (possible, -1);

  if (__builtin_popcount (possible) != 1 || !lanes[lane].issues ||
      candidate->lane_results[lane] == LW_LANE_RESULT_ON_HOST ||
      (candidate->whole_addresses == 0 && self->fault_kind == LW_FAULT_KIND_MISALIGNED))
    return;

  candidate->lane_results[lane] = LW_LANE_RESULT_BAD;
  candidate->lost_lanes = 0;
  /* A box that was found to be valid is not the one that faulted. */
  lanes[lane].copy.has_coordinates &= candidate->whole_addresses != 0 || !lanes[lane].copy.has_map;
  *first = &lanes[lane];
}

void
lw_access_analysis_read_copies (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  g_autofree Lane *lanes = g_new0 (Lane, LW_WARP_SIZE);
  const LwWarpSlot *slot = &candidate->slot;
  guint32 issuers = 0;
  const Lane *first;
  LwWarp warp;

  if (self->maps == NULL)
    {
      self->maps = g_hash_table_new_full (NULL, NULL, NULL, g_free);
      self->has_election = has_election (self);
    }
  if (slot->divergent_mask != 0 &&
      !lw_gdb_read_slot (self->scope->job, slot, self->kernel, &warp, &candidate->error))
    return;

  for (guint i = 0; i < count_lanes (self, candidate); i++)
    {
      guint64 pc = slot->active_mask >> i & 1      ? slot->pc
                   : slot->divergent_mask >> i & 1 ? warp.lanes[i].pc
                                                   : 0;

      lanes[i].analysis = self;
      if (!read_lane (&lanes[i], candidate, i, pc, issuers != 0 && self->has_election))
        candidate->lost_lanes |= 1U << i;
      issuers |= (guint32) lanes[i].issues << i;
    }
  if (issuers != 0 && self->has_election)
    candidate->lost_lanes &= issuers;

  first = take_first_turn (candidate, lanes);
  if (is_reported (self, candidate))
    take_sole_issuer (self, candidate, lanes, &first);
  if (first == NULL && is_reported (self, candidate))
    lw_fail (&candidate->error, LW_ERROR_NO_VALUE,
             _ ("No invalid address of the copy can be derived from the warp’s registers or the "
                "kernel’s arguments."));

  if (first != NULL && (self->copy_order == 0 || (first->copy.result == LW_LANE_RESULT_BAD &&
                                                  candidate->order < self->copy_order)))
    {
      self->copy = first->copy;
      self->copy_order = candidate->order + 1;
      self->access.size = first->copy.size;
    }
}

/* A lane that cannot be followed may have faulted first, and then the others need not have. */
void
lw_access_analysis_trace_warp (LwAccessAnalysis *self, LwCandidateWarp *candidate)
{
  LwCandidateWarp traced = { candidate->slot, candidate->order, candidate->index };
  g_autofree Lane *lanes = g_new0 (Lane, LW_WARP_SIZE);

  if (!is_reported (self, candidate))
    return;
  for (guint i = 0; i < count_lanes (self, candidate); i++)
    {
      lanes[i].analysis = self;
      if (!trace_lane (&lanes[i], candidate, i) && !is_suspect (&lanes[i].copy))
        return;
      if (is_suspect (&lanes[i].copy) && lanes[i].copy.result != LW_LANE_RESULT_BAD)
        return;
    }

  if (take_first_turn (&traced, lanes) != NULL)
    {
      g_clear_error (&candidate->error);
      *candidate = traced;
    }
}

static char *
join_numbers (const gint64 *numbers, guint count, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, i > 0 ? separator : "", numbers[i]);
  return g_string_free (text, FALSE);
}

static void
add_sentence (GStrvBuilder *sentences, char *sentence)
{
  g_strv_builder_add (sentences, sentence);
  g_free (sentence);
}

static void
describe_tensor (const LwAccessAnalysis *self, GStrvBuilder *sentences)
{
  const LwBulkCopy *copy = &self->copy;
  guint rank = self->access.rank;
  gint64 numbers[4][LW_MAX_TENSOR_RANK];
  g_autofree char *coordinates = NULL;
  g_autofree char *box = NULL;
  g_autofree char *sizes = NULL;
  g_autofree char *strides = NULL;

  for (guint i = 0; i < rank; i++)
    {
      numbers[0][i] = copy->coordinates[i];
      numbers[1][i] = copy->map.box[i];
      numbers[2][i] = (gint64) copy->map.sizes[i];
      numbers[3][i] = (gint64) copy->map.strides[i];
    }
  coordinates = join_numbers (numbers[0], rank, ",");
  box = join_numbers (numbers[1], rank, " × ");
  sizes = join_numbers (numbers[2], rank, " × ");
  strides = join_numbers (numbers[3], rank, ",");

  if (copy->has_coordinates)
    add_sentence (sentences, g_strdup_printf (_ ("TMA was to copy the box at (%s)."), coordinates));
  if (copy->has_map)
    add_sentence (sentences,
                  g_strdup_printf (
                      _ ("The tensor map at 0x%lx has boxes of %s, in a tensor of %s at 0x%lx with "
                         "strides of (%s) bytes."),
                      (gulong) copy->map_address, box, sizes, (gulong) copy->map.base, strides));
  else if (copy->map_address != 0 && copy->address == copy->map_address && is_suspect (copy))
    g_strv_builder_add (sentences, _ ("The bad address is that of its tensor map."));
  else if (copy->map_address != 0)
    add_sentence (sentences,
                  g_strdup_printf (is_map_at_fault (self)
                                       ? _ ("Its tensor map at 0x%lx is most likely invalid.")
                                       : _ ("Lanewise cannot read its tensor map at 0x%lx."),
                                   (gulong) copy->map_address));
}

char *
lw_access_analysis_describe_copy (const LwAccessAnalysis *self)
{
  const LwBulkCopy *copy = &self->copy;
  g_autoptr (GStrvBuilder) sentences = g_strv_builder_new ();
  g_auto (GStrv) all = NULL;

  if (self->access.copy == LW_COPY_TENSOR)
    describe_tensor (self, sentences);
  if (is_suspect (copy) && self->fault_kind == LW_FAULT_KIND_UNMAPPED &&
      copy->bad_address != copy->address)
    add_sentence (sentences, g_strdup_printf (_ ("The copy starts in valid memory, at 0x%lx."),
                                              (gulong) copy->address));
  if (copy->is_first_of_many)
    g_strv_builder_add (sentences,
                        _ ("If the dump has only left that memory out, the fault is in a later "
                           "copy of this thread."));

  all = g_strv_builder_end (sentences);
  return all[0] != NULL ? g_strjoinv (" ", all) : NULL;
}
