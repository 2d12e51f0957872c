#include "core/report/lw-report-page.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

#define STYLE_PATH "/org/lanewise/Lanewise/core/report/resources/report.css"
#define MAX_OPEN_DIAGNOSES 4

/* The only way by which text gets into a page. @start is a tag's name and attributes. */
static void
add (GString *page, const char *start, const char *bytes)
{
  g_autofree char *text = lw_text_for_display (bytes);
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  g_string_append_printf (page, "<%s>%s</%.*s>", start, escaped, (int) strcspn (start, " "), start);
}

/* Takes @bytes, which may be NULL. */
static void
add_owned (GString *page, const char *start, char *bytes)
{
  if (bytes != NULL)
    add (page, start, bytes);
  g_free (bytes);
}

/* @bytes may be NULL. */
static void
add_paragraphs (GString *page, const char *start, const char *bytes)
{
  g_auto (GStrv) lines = g_strsplit (bytes != NULL ? bytes : "", "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    add (page, start, lines[i]);
}

static void
add_headings (GString *page, const char *const *headings)
{
  g_string_append (page, "<table><tr>");
  for (; *headings != NULL; headings++)
    add (page, "th", *headings);
  g_string_append (page, "</tr>\n");
}

static GString *
begin_page (const char *title)
{
  g_autoptr (GBytes) style = g_resources_lookup_data (STYLE_PATH, 0, NULL);
  GString *page =
      g_string_new ("<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" "
                    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");

  add (page, "title", title);
  g_string_append_printf (page, "\n<style>\n%s</style>\n</head>\n<body>\n",
                          (const char *) g_bytes_get_data (style, NULL));
  add (page, "h1", title);
  return page;
}

static char *
end_page (GString *page)
{
  add (page, "footer", "Lanewise " VERSION);
  return g_string_free (g_string_append (page, "\n</body>\n</html>\n"), FALSE);
}

static char *
describe_wait (const LwKernelPlace *place)
{
  if (place->lacks != 0)
    return g_strdup_printf (_ ("waiting for %s"), lw_lacks_describe (place->lacks));
  return g_strdup (place->waits ? _ ("waiting") : "");
}

static void
add_places (GString *page, const LwKernelPlaces *kernel)
{
  g_autofree char *launch = lw_kernel_places_dup_launch (kernel);
  g_autofree char *heading = g_strdup_printf (_ ("Threads of %s"), launch);

  add (page, "p class=\"dim\"", heading);
  add_headings (page, (const char *[]){ _ ("Location"), _ ("Threads"), _ ("Status"), NULL });
  for (guint i = 0; i < kernel->places->len; i++)
    {
      const LwKernelPlace *place = lw_kernel_place_at (kernel, i);

      add (g_string_append (page, "<tr>"), "td", place->label);
      add_owned (page, "td", g_strdup_printf ("%u", place->n_threads));
      add_owned (page, "td", describe_wait (place));
      g_string_append (page, "</tr>\n");
    }
  g_string_append (page, "</table>\n");
}

static void
add_diagnosis (GString *page, const LwDumpSummary *gpu, const char *text)
{
  add (page, "pre", text);
  for (guint i = 0; gpu->fault_name == NULL && i < gpu->kernels->len; i++)
    if (gpu->kernels->len > 1 || lw_dump_summary_get_kernel (gpu, i)->places->len > 1)
      add_places (page, lw_dump_summary_get_kernel (gpu, i));
}

char *
lw_dump_summary_to_page (const LwDumpSummary *self, const char *name)
{
  g_auto (GStrv) parts = g_strsplit (self->text, "\n", 2);
  const char *details = parts[1] + (self->answer != NULL ? strlen (self->answer) + 1 : 0);
  GString *page = begin_page (parts[0]);

  add_paragraphs (page, "p class=\"lead\"", self->answer);
  add (g_string_append (page, "\n<section>"), "h2", name);
  if (*details != '\0')
    add_diagnosis (page, self, details);
  g_string_append (page, "</section>\n");
  return end_page (page);
}

static void
add_processes (GString *page, const GPtrArray *ranks)
{
  add_owned (g_string_append (page, "<details>"), "summary",
             g_strdup_printf (ngettext ("%u process", "%u processes", ranks->len), ranks->len));
  add_headings (page, (const char *[]){ _ ("File"), _ ("Rank"), _ ("Host"), _ ("Process"), NULL });
  for (guint i = 0; i < ranks->len; i++)
    {
      const LwRank *rank = lw_rank_at (ranks, i);

      add (g_string_append (page, "<tr>"), "td", lw_rank_get_dumped (rank)->label);
      add_owned (page, "td",
                 rank->number != LW_NO_RANK ? g_strdup_printf ("%d", rank->number) : g_strdup (""));
      add (page, "td", rank->host);
      add_owned (page, "td", rank->pid != 0 ? g_strdup_printf ("%d", rank->pid) : g_strdup (""));
      g_string_append (page, "</tr>\n");
    }
  g_string_append (page, "</table></details>\n");
}

static void
add_group (GString *page, const LwRankGroup *group, guint index)
{
  const LwRank *first = lw_rank_group_get_first (group);
  const LwDumpedProcess *process = lw_rank_get_dumped (first);
  g_autofree char *notes = lw_rank_group_dup_notes (group);

  g_string_append_printf (page, "\n<section id=\"group-%u\"%s><h2>", index + 1,
                          group->is_odd ? " class=\"odd\"" : "");
  add_owned (page, "span", lw_rank_array_describe (group->ranks));
  if (group->is_odd || first->is_set_aside)
    add (page, "small", group->is_odd ? _ ("unlike most") : _ ("not compared"));
  add_owned (g_string_append (page, "</h2>"), "p", lw_rank_describe (first));
  add_paragraphs (page, "p class=\"dim\"", notes);

  if (process->gpu != NULL && process->gpu->kernels->len > 0)
    {
      g_string_append (page, index < MAX_OPEN_DIAGNOSES ? "<details open>" : "<details>");
      add_owned (page, "summary", g_strdup_printf (_ ("Diagnosis of %s"), process->label));
      add_diagnosis (page, process->gpu, process->gpu->text);
      g_string_append (page, "</details>\n");
    }
  add_processes (page, group->ranks);
  g_string_append (page, "</section>");
}

/* A link for each rank that has a number, to its group. */
static void
add_map (GString *page, const LwRanksReport *self)
{
  g_autoptr (GHashTable) tags = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = 0; i < self->groups->len; i++)
    {
      const LwRankGroup *group = lw_rank_group_at (self->groups, i);

      for (guint j = 0; j < group->ranks->len; j++)
        g_hash_table_insert (tags, lw_rank_at (group->ranks, j),
                             g_strdup_printf ("a href=\"#group-%u\"%s", i + 1,
                                              group->is_odd ? " class=\"odd\"" : ""));
    }

  g_string_append (page, "\n<nav>");
  for (guint i = 0; i < self->ranks->len; i++)
    {
      const LwRank *rank = lw_rank_at (self->ranks, i);
      const char *tag = g_hash_table_lookup (tags, rank);

      if (rank->name == NULL)
        add_owned (page, tag != NULL ? tag : "a href=\"#unreadable\" class=\"unreadable\"",
                   g_strdup_printf ("%d", rank->number));
    }
  g_string_append (page, "</nav>");
}

static void
add_unreadable (GString *page, const GPtrArray *ranks)
{
  add (g_string_append (page, "\n<section id=\"unreadable\">"), "h2", _ ("Not read"));
  for (guint i = 0; i < ranks->len; i++)
    add_owned (page, "p", lw_dumped_process_describe_error (lw_rank_at (ranks, i)->data));
  g_string_append (page, "</section>");
}

static void
add_stacks (GString *page, const GArray *lines)
{
  add (g_string_append (page, "\n<section>"), "h2", _ ("Merged Stacks"));
  g_string_append (page, "<table>\n");
  for (guint i = 0; i < lines->len; i++)
    {
      const LwStackLine *line = lw_stack_line_at (lines, i);
      g_autofree char *tag =
          g_strdup_printf ("%s style=\"padding-left: %uem\"", line->frame != NULL ? "td" : "th",
                           line->depth + (line->frame != NULL));

      add_owned (g_string_append (page, "<tr>"), tag, lw_stack_line_dup_text (line));
      add_owned (page, "td", line->frame != NULL ? lw_frame_dup_origin (line->frame) : NULL);
      g_string_append (page, "</tr>\n");
    }
  g_string_append (page, "</table></section>\n");
}

char *
lw_ranks_report_to_page (const LwRanksReport *self)
{
  g_autofree char *title = lw_ranks_report_dup_title (self);
  GString *page = begin_page (title);

  add_paragraphs (page, "p class=\"lead\"", self->summary);
  add_owned (page, "p class=\"dim\"", lw_ranks_report_describe_capture (self));
  add_map (page, self);
  if (self->unreadable->len > 0)
    add_unreadable (page, self->unreadable);
  for (guint i = 0; i < self->groups->len; i++)
    add_group (page, lw_rank_group_at (self->groups, i), i);
  if (self->stacks->len > 0)
    add_stacks (page, self->stacks);
  return end_page (page);
}
