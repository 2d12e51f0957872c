#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/report/lw-ranks-report.h"

#define MAX_LABELS 16
#define MAX_DIAGNOSES 8
#define INDENT 2

char *
lw_ranks_report_dup_title (const LwRanksReport *self)
{
  guint n_groups = 0;
  guint count = 0;
  g_autofree char *groups = NULL;

  for (guint i = 0; i < self->groups->len; i++)
    if (!lw_rank_group_get_first (lw_rank_group_at (self->groups, i))->is_set_aside)
      {
        n_groups++;
        count += lw_rank_group_at (self->groups, i)->ranks->len;
      }
  if (count == 0)
    return g_strdup (self->ranks->len > 0 ? _ ("Nothing to compare")
                                          : _ ("No evidence was gathered"));

  groups = g_strdup_printf (ngettext ("%u group", "%u groups", n_groups), n_groups);
  return g_strdup_printf (count == self->n_dumps
                              ? ngettext ("%u dump in %s", "%u dumps in %s", count)
                              : ngettext ("%u process in %s", "%u processes in %s", count),
                          count, groups);
}

char *
lw_ranks_report_describe_capture (const LwRanksReport *self)
{
  const LwCaptureSummary *capture = self->capture;
  g_autofree char *command = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *outcome = NULL;

  if (capture == NULL)
    return NULL;

  command = lw_words_join (capture->command);
  folder = lw_text_for_display (self->capture_folder);
  if (capture->description != NULL)
    outcome = g_strdup (capture->description);
  else if (capture->status > 0)
    outcome = g_strdup_printf (_ ("It exited with status %d."), capture->status);
  else
    outcome = g_strdup (capture->status == 0 ? _ ("It succeeded.") : _ ("It had not ended."));
  return g_strdup_printf (_ ("%s is a capture of “%s”, started on %s at %s. %s"), folder, command,
                          capture->host, capture->started, outcome);
}

char *
lw_rank_group_dup_notes (const LwRankGroup *group)
{
  g_autoptr (GHashTable) holders =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) notes = g_ptr_array_new ();
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < group->ranks->len; i++)
    {
      const GPtrArray *own = lw_rank_get_dumped (lw_rank_at (group->ranks, i))->notes;

      for (guint j = 0; j < own->len; j++)
        {
          if (!g_hash_table_contains (holders, own->pdata[j]))
            {
              g_hash_table_insert (holders, own->pdata[j], g_ptr_array_new ());
              g_ptr_array_add (notes, own->pdata[j]);
            }
          g_ptr_array_add (g_hash_table_lookup (holders, own->pdata[j]),
                           lw_rank_at (group->ranks, i));
        }
    }

  for (guint i = 0; i < notes->len; i++)
    {
      g_autofree char *who =
          lw_rank_array_describe (g_hash_table_lookup (holders, notes->pdata[i]));

      g_string_append_printf (text, "%s%s: %s", i > 0 ? "\n" : "", who, (char *) notes->pdata[i]);
    }
  return g_string_free (text, text->len == 0);
}

char *
lw_dumped_process_describe_error (const LwDumpedProcess *self)
{
  g_autofree char *label = lw_text_for_display (self->label);

  /* Some causes name the file themselves. */
  return strstr (self->error, label) != NULL
             ? g_strdup (self->error)
             : g_strdup_printf (_ ("“%s” cannot be read. %s"), label, self->error);
}

/* Takes @lines, which may be NULL. */
static void
append_lines (GString *text, guint depth, char *lines)
{
  g_auto (GStrv) parts = g_strsplit (lines != NULL ? g_strchomp (lines) : "", "\n", -1);

  for (guint i = 0; parts[i] != NULL; i++)
    g_string_append_printf (text, "%*s%s\n", (int) depth * INDENT, "", parts[i]);
  g_free (lines);
}

static char *
list_labels (const GPtrArray *ranks)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  guint n_more = ranks->len - MIN (ranks->len, MAX_LABELS);
  g_autofree char *list = NULL;

  for (guint i = 0; i < ranks->len - n_more; i++)
    g_ptr_array_add (labels,
                     lw_text_for_display (lw_rank_get_dumped (lw_rank_at (ranks, i))->label));
  if (n_more > 0)
    g_ptr_array_add (labels, g_strdup_printf (ngettext ("%u more", "%u more", n_more), n_more));
  list = lw_text_enumerate ((char **) labels->pdata);
  return g_strdup_printf (_ ("Files: %s"), list);
}

static void
append_group (GString *text, const LwRankGroup *group, gboolean with_diagnosis)
{
  const LwRank *first = lw_rank_group_get_first (group);
  const LwDumpedProcess *process = lw_rank_get_dumped (first);
  g_autofree char *who = lw_rank_array_describe (group->ranks);
  g_autofree char *what = lw_rank_describe (first);
  g_autofree char *label = lw_text_for_display (process->label);

  g_string_append_c (text, '\n');
  if (first->is_set_aside)
    append_lines (text, 0, g_strdup_printf (_ ("%s, not compared: %s"), who, what));
  else
    append_lines (
        text, 0, g_strdup_printf (group->is_odd ? _ ("%s, unlike most: %s") : "%s: %s", who, what));
  append_lines (text, 1, list_labels (group->ranks));
  append_lines (text, 1, lw_rank_group_dup_notes (group));
  if (with_diagnosis && process->gpu != NULL && process->gpu->kernels->len > 0)
    {
      append_lines (text, 1, g_strdup_printf (_ ("In %s:"), label));
      append_lines (text, 2, g_strdup (process->gpu->text));
    }
}

/* Those of the GPU would repeat the groups. */
static void
append_stacks (GString *text, const GArray *lines)
{
  for (guint i = 0; i < lines->len; i++)
    {
      const LwStackLine *line = lw_stack_line_at (lines, i);
      g_autofree char *name = lw_stack_line_dup_text (line);
      g_autofree char *origin = line->frame != NULL ? lw_frame_dup_origin (line->frame) : NULL;

      if (line->kind == LW_STACK_GPU)
        continue;
      if (line->frame == NULL && line->depth == 0)
        g_string_append_c (text, '\n');
      append_lines (
          text, line->depth + (line->frame != NULL),
          g_strjoin (", ", name, origin != NULL && *origin != '\0' ? origin : NULL, NULL));
    }
}

char *
lw_ranks_report_to_text (const LwRanksReport *self)
{
  GString *text = g_string_new (NULL);

  append_lines (text, 0, g_strdup (self->summary));
  if (text->len > 0)
    g_string_append_c (text, '\n');
  append_lines (text, 0, lw_ranks_report_dup_title (self));
  append_lines (text, 0, lw_ranks_report_describe_capture (self));
  for (guint i = 0; i < self->unreadable->len; i++)
    append_lines (text, 0,
                  lw_dumped_process_describe_error (lw_rank_at (self->unreadable, i)->data));
  for (guint i = 0; i < self->groups->len; i++)
    append_group (text, lw_rank_group_at (self->groups, i),
                  i + 1 < MAX_DIAGNOSES || i + 1 == self->groups->len);
  append_stacks (text, self->stacks);
  return g_string_free (text, FALSE);
}
