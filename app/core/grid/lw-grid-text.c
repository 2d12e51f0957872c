#include "core/grid/lw-grid-text.h"

#include <glib/gi18n.h>

static const char *
get_text_or_absence (LwGridWatch *watch, const LwThreadValue *value)
{
  if (value->state == LW_THREAD_UNREAD)
    return _ ("not read yet");
  return value->state == LW_THREAD_EXITED ? lw_describe_exit (lw_model_get_inferior (watch))
                                          : value->text;
}

char *
lw_grid_describe_thread (LwGridWatch *watch, const LwFocus *thread)
{
  g_autofree char *block = NULL;
  g_autofree char *index = NULL;

  if (thread == NULL)
    return NULL;

  block = lw_dim3_to_string (thread->block);
  index = lw_dim3_to_string (thread->thread);
  return g_strdup_printf (_ ("Block %s, thread %s: %s"), block, index,
                          get_text_or_absence (watch, lw_grid_watch_get_value (watch, thread)));
}

/* Takes @item. */
static void
add_item (GString *text, char *item)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "  ·  " : "", item);
  g_free (item);
}

static char *
describe_summary (const LwGridSummary *summary)
{
  gulong n_values = summary->counts[LW_THREAD_NUMBER] + summary->counts[LW_THREAD_TEXT];
  gulong n_failed = summary->counts[LW_THREAD_FAILED];
  GString *text = g_string_new (NULL);

  if (n_values == 0 && summary->failure != NULL)
    g_string_printf (text, _ ("No value: %s"), summary->failure->explanation);
  else
    g_string_printf (text, ngettext ("%'lu value", "%'lu values", n_values), n_values);

  if (summary->lowest != NULL)
    {
      add_item (text, g_strdup_printf (_ ("min %s"), summary->lowest->text));
      add_item (text, g_strdup_printf (_ ("max %s"), summary->highest->text));
    }
  else if (summary->counts[LW_THREAD_TEXT] > 0)
    add_item (text, g_strdup (_ ("not numbers: equal values have equal colours")));

  if (summary->counts[LW_THREAD_NUMBER] > 0 || summary->n_nan > 0)
    add_item (text, g_strdup_printf (_ ("%'lu NaN"), (gulong) summary->n_nan));
  if (summary->n_infinite > 0)
    add_item (text, g_strdup_printf (_ ("%'lu infinite"), (gulong) summary->n_infinite));
  if (n_values > 0 && n_failed > 0)
    add_item (text, g_strdup_printf (_ ("%'lu without a value"), n_failed));
  if (n_values > 0 && summary->counts[LW_THREAD_EXITED] > 0)
    add_item (text,
              g_strdup_printf (_ ("%'lu exited"), (gulong) summary->counts[LW_THREAD_EXITED]));
  return g_string_free (text, FALSE);
}

char *
lw_grid_describe_statistics (LwGridWatch *watch)
{
  return lw_grid_watch_get_view (watch) != NULL
             ? describe_summary (lw_grid_watch_get_summary (watch))
             : NULL;
}

char *
lw_grid_describe_progress (LwGridWatch *watch, double *fraction)
{
  const LwGridSummary *summary = lw_grid_watch_get_summary (watch);
  guint64 done;
  guint64 total;

  if (lw_thread_search_get_progress (lw_grid_watch_get_search (watch), &done, &total))
    {
      *fraction = total > 0 ? (double) done / (double) total : 0;
      return total > 0 ? g_strdup_printf (_ ("Searched %'lu of %'lu threads"), (gulong) done,
                                          (gulong) total)
                       : g_strdup (_ ("Searching…"));
    }
  if (summary->counts[LW_THREAD_UNREAD] == 0)
    return NULL;

  total = lw_grid_summary_count_threads (summary);
  done = total - summary->counts[LW_THREAD_UNREAD];
  *fraction = (double) done / (double) total;
  return g_strdup_printf (lw_grid_watch_is_paused (watch) ? _ ("Stopped at %'lu of %'lu threads")
                                                          : _ ("Read %'lu of %'lu threads"),
                          (gulong) done, (gulong) total);
}
