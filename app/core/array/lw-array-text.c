#include "core/array/lw-array-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/warp/lw-lane-frames.h"

#define SEPARATOR " · "

char *
lw_array_print_cell (LwArrayModel *model, const LwArray *array, guint index)
{
  const LwCellFormat *format = lw_array_model_get_format (model);
  GSettings *settings = lw_inferior_get_settings (lw_model_get_inferior (model));

  if (index >= array->n_known || format->type != array->type ||
      lw_number_type_is_float (array->type))
    return lw_array_print (array, index);
  return lw_cell_format_print (format, lw_array_get_bytes (array, index),
                               g_settings_get_boolean (settings, "hexadecimal"));
}

/* Takes @value. @format has one "%s". */
static void
append_part (GString *text, const char *format, char *value)
{
  g_string_append (text, text->len > 0 ? SEPARATOR : "");
  g_string_append_printf (text, format, value);
  g_free (value);
}

static char *
describe_lanes (const LwArrayOwners *owners, guint32 lanes)
{
  g_autofree char *list = lw_lanes_to_string (lanes);

  if (!owners->has_warp)
    return g_strdup (_ ("owned by this thread"));
  return g_strdup_printf (
      ngettext ("owned by lane %s", "owned by lanes %s", __builtin_popcount (lanes)), list);
}

char *
lw_array_describe_element (LwArrayModel *model, guint index)
{
  const LwArrayOwners *owners = lw_array_model_get_owners (model);
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (model);
  g_autofree char *name = NULL;
  g_autofree char *value = NULL;
  GString *text;

  if (statistics == NULL || index >= statistics->array->length)
    return NULL;

  name = lw_array_print_index (statistics->array, index);
  value = lw_array_print_cell (model, statistics->array, index);
  text = g_string_new (NULL);
  g_string_printf (text, "%s = %s", name, value);
  if (statistics->findings[index] & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_CHANGED))
    append_part (text, _ ("was %s"), lw_array_print_cell (model, statistics->previous, index));
  if (statistics->reference != NULL)
    append_part (text, _ ("reference %s"),
                 lw_array_print_cell (model, statistics->reference, index));
  if (owners != NULL && owners->lanes[index] != 0)
    append_part (text, "%s", describe_lanes (owners, owners->lanes[index]));
  append_part (
      text, _ ("at %s"),
      g_strdup_printf ("0x%" G_GINT64_MODIFIER "x",
                       lw_array_layout_get_offset (lw_array_model_get_layout (model), index)));
  return g_string_free (text, FALSE);
}

static char *
print_rounded (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (g_ascii_formatd (text, sizeof text, "%.6g", value));
}

/* That of integers keeps all its whole digits, and so lies between the minimum and the maximum. */
char *
lw_array_print_mean (const LwArrayStatistics *statistics)
{
  if (lw_number_type_is_float (statistics->array->type) || fabsl (statistics->mean) < 1e5)
    return print_rounded ((double) statistics->mean);
  return g_strdup_printf ("%.0Lf", statistics->mean);
}

char *
lw_array_print_deviation (const LwArrayStatistics *statistics)
{
  return print_rounded (statistics->deviation);
}

guint
lw_array_count_infinite (const LwArrayStatistics *statistics)
{
  return statistics->counts[LW_ARRAY_SEARCH_NOT_FINITE] - statistics->n_nan;
}

/* @format has one "%u". Nothing is said of none. */
static void
append_count (GString *text, const char *format, guint count)
{
  if (count > 0)
    append_part (text, "%s", g_strdup_printf (format, count));
}

char *
lw_array_describe_statistics (LwArrayModel *model)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (model);
  const LwArrayLayout *layout = lw_array_model_get_layout (model);
  const LwArray *array = statistics->array;
  guint n_infinite = lw_array_count_infinite (statistics);
  guint n_changed = statistics->counts[LW_ARRAY_SEARCH_CHANGED];
  guint n_unread = array->length - array->n_known;
  GString *text = g_string_new (NULL);

  if (array->n_rows > 1)
    append_part (text, "%s", lw_array_print_shape (array));
  else
    append_count (text, ngettext ("%u element", "%u elements", array->length), array->length);
  if (layout->pitch > 0 &&
      layout->pitch != (guint64) array->n_columns * lw_number_type_get_size (array->type))
    append_part (text, _ ("rows %s bytes apart"),
                 lw_number_to_string (LW_NUMBER_U64, layout->pitch));
  if (statistics->lowest != LW_NO_INDEX)
    {
      append_part (text, _ ("min %s"), lw_array_print_cell (model, array, statistics->lowest));
      append_part (text, _ ("max %s"), lw_array_print_cell (model, array, statistics->highest));
      append_part (text, _ ("mean %s"), lw_array_print_mean (statistics));
      append_part (text, _ ("σ %s"), lw_array_print_deviation (statistics));
    }
  append_count (text, ngettext ("%u zero", "%u zeros", statistics->n_zero), statistics->n_zero);
  if (lw_number_type_is_float (array->type))
    append_part (
        text, "%s",
        g_strdup_printf (ngettext ("%u NaN", "%u NaNs", statistics->n_nan), statistics->n_nan));
  append_count (text, ngettext ("%u infinity", "%u infinities", n_infinite), n_infinite);
  append_count (text, ngettext ("%u changed", "%u changed", n_changed), n_changed);
  append_count (text, ngettext ("%u not read", "%u not read", n_unread), n_unread);
  return g_string_free (text, FALSE);
}

char *
lw_array_describe_comparison (LwArrayModel *model)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (model);
  guint count = statistics->counts[LW_ARRAY_SEARCH_DIFFERENT];
  guint total = statistics->array->n_known;
  g_autofree char *where = NULL;
  g_autofree char *value = NULL;
  g_autofree char *wanted = NULL;

  if (statistics->reference == NULL)
    return g_strdup (lw_array_model_get_reference_problem (model));
  if (count == 0 && total < statistics->array->length)
    return g_strdup_printf (_ ("Only %u of %u elements could be read. Those agree."), total,
                            statistics->array->length);
  if (count == 0)
    return g_strdup_printf (ngettext ("The %u element agrees.", "All %u elements agree.", total),
                            total);

  where = lw_array_print_index (statistics->array, statistics->worst);
  value = lw_array_print_cell (model, statistics->array, statistics->worst);
  wanted = lw_array_print_cell (model, statistics->reference, statistics->worst);
  return g_strdup_printf (ngettext ("%u of %u elements differs: %s is %s, not %s.",
                                    "%u of %u elements differ. The worst, %s, is %s, not %s.",
                                    count),
                          count, total, where, value, wanted);
}

static char *
count_owned (const LwArrayOwners *owners, const char *partition)
{
  guint count = owners->n_of_focus;

  if (owners->n_of_warp == 0)
    return g_strdup_printf (_ ("No element of “%s” is among those shown."), partition);
  if (!owners->has_warp)
    return g_strdup_printf (ngettext ("By “%s”, this thread owns %u element.",
                                      "By “%s”, this thread owns %u elements.", count),
                            partition, count);
  return g_strdup_printf (ngettext ("By “%s”, lane %u owns %u element, and its warp %u.",
                                    "By “%s”, lane %u owns %u elements, and its warp %u.", count),
                          partition, owners->focus_lane, count, owners->n_of_warp);
}

char *
lw_array_describe_owners (LwArrayModel *model)
{
  const LwArrayOwners *owners = lw_array_model_get_owners (model);
  const char *partition = lw_array_model_get_partition (model);
  const char *problem = lw_array_model_get_partition_problem (model);
  g_autofree char *counts = NULL;
  g_autofree char *lanes = NULL;

  if (problem != NULL)
    return g_strdup_printf (_ ("Cannot mark “%s”. %s"), partition, problem);
  if (owners == NULL)
    return NULL;

  counts = count_owned (owners, partition);
  if (owners->unknown == 0)
    return g_steal_pointer (&counts);

  lanes = lw_lanes_to_string (owners->unknown);
  return g_strdup_printf (ngettext ("%s That leaves out lane %s, whose partition cannot be read.",
                                    "%s That leaves out lanes %s, whose partitions cannot be read.",
                                    __builtin_popcount (owners->unknown)),
                          counts, lanes);
}
