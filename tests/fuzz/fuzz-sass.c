/* A function of SASS, with semicolons between its instructions: decoded, followed and replayed. */

#include "../unit/sass-listing.h"
#include "core/diagnosis/lw-replay.h"
#include "core/sass/lw-sass-trace.h"
#include "core/system/lw-tensor-map.h"
#include "fuzz.h"

#include <string.h>

/* Each instruction is replayed with all the others. */
#define MAX_SIZE 2048

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  g_assert_cmpuint (key & 0xffffff, <, LW_SASS_BANK_SIZE);
  *value = key;
  return TRUE;
}

static gboolean
go_on (const LwRegisterSnapshot *registers, guint n_turns, gpointer count)
{
  return ++*(guint *) count < 4;
}

/* Any bytes may be taken for one. */
static void
read_tensor_map (const guint8 *bytes)
{
  LwTensorMap map;
  gint32 coordinates[LW_MAX_TENSOR_RANK];
  guint64 address;
  guint size;

  memcpy (coordinates, bytes + LW_TENSOR_MAP_SIZE - sizeof coordinates, sizeof coordinates);
  if (lw_tensor_map_parse (&map, bytes) &&
      lw_tensor_map_get_row (&map, coordinates, lw_tensor_map_count_rows (&map) - 1, &address,
                             &size))
    g_assert_cmpuint (size, <=, map.box_size);
}

static void
replay_access (const GArray *code, guint index)
{
  g_autoptr (LwReplay) replay = lw_replay_new (code, index, code->len - 1, 8, code, index);
  g_autoptr (LwReplay) forecast = lw_replay_new_forecast (code, index);
  g_autoptr (LwTrace) trace = lw_trace_new (code, index);
  g_autoptr (GArray) slots = lw_replay_list_slots (replay, TRUE);
  g_autofree LwRegisterSnapshot *registers = g_new0 (LwRegisterSnapshot, 1);
  guint64 address;

  for (guint i = 0; i < slots->len; i++)
    {
      int slot = g_array_index (slots, int, i);

      g_assert_true (slot >= 0 && slot < LW_SLOT_THREAD);
      g_free (lw_slot_to_string (slot));
      registers->known[slot] = TRUE;
      registers->values[slot] = 0x9e3779b9 * i;
    }
  registers->read_constant = read_constant;
  lw_replay_run (replay, registers, &address);
  lw_replay_run (forecast, registers, &address);
  lw_trace_run (trace, registers, go_on, &(guint){ 0 });
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", MIN (size, MAX_SIZE));
  g_autoptr (GArray) code = listing_new (text);
  gboolean has_replayed = FALSE;

  for (guint i = 0; i < code->len; i++)
    {
      LwSassAccess access;
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      g_assert_cmpuint (op.n_written, <=, G_N_ELEMENTS (op.written));
      g_assert_cmpint (lw_flow_get_target (code, i), <, (int) code->len);
      lw_sass_parse_other_access (lw_flow_get_text (code, i), &access);
      if (!has_replayed && lw_sass_parse_access (lw_flow_get_text (code, i), &access))
        {
          g_assert_cmpuint (access.size, >, 0);
          replay_access (code, i);
          has_replayed = TRUE;
        }
    }

  if (size >= LW_TENSOR_MAP_SIZE)
    read_tensor_map (data);
  if (code->len > 0)
    {
      g_assert_cmpint (lw_flow_find_barrier (code, code->len - 1), <, (int) code->len);
      lw_flow_may_poll (code, 0);
      lw_flow_is_kernel (code);
    }
  return 0;
}
