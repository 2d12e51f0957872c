#include "core/ranks/lw-rank.h"

#include <glib/gi18n.h>

#include "core/base/lw-rank-list.h"
#include "core/base/lw-text.h"

#define MAX_NAMES 3
#define MAX_LIST_LENGTH 72

static const struct
{
  const char *name;
  const char *text;
} states[] = {
  [LW_RANK_STARTING] = { "starting", N_ ("starting") },
  [LW_RANK_RUNNING] = { "running", N_ ("running") },
  [LW_RANK_STOPPED] = { "stopped", N_ ("stopped") },
  [LW_RANK_EXITED] = { "exited", N_ ("exited") },
  [LW_RANK_LOST] = { "lost", N_ ("lost") },
  [LW_RANK_NOT_DEBUGGED] = { "not-debugged", N_ ("not debugged") },
  [LW_RANK_DUMPED] = { "dumped", N_ ("dumped") },
  [LW_RANK_UNREADABLE] = { "unreadable", N_ ("cannot be read") },
};

LwRank *
lw_rank_new (int number)
{
  LwRank *self = g_rc_box_new0 (LwRank);

  self->number = number;
  return self;
}

LwRank *
lw_rank_ref (LwRank *self)
{
  return g_rc_box_acquire (self);
}

static void
rank_clear (gpointer data)
{
  LwRank *self = data;

  g_free (self->name);
  g_free (self->host);
  g_free (self->detail);
  g_free (self->file);
  g_free (self->key);
  g_free (self->description);
  for (guint i = 0; i < LW_N_STACK_KINDS; i++)
    g_clear_pointer (&self->stacks[i], g_ptr_array_unref);
  if (self->destroy != NULL)
    self->destroy (self->data);
}

void
lw_rank_unref (LwRank *self)
{
  g_rc_box_release_full (self, rank_clear);
}

char *
lw_rank_dup_name (const LwRank *self)
{
  return self->name != NULL ? lw_text_for_display (self->name)
                            : lw_rank_list_describe (&(guint){ (guint) self->number }, 1);
}

char *
lw_rank_describe (const LwRank *self)
{
  g_autofree char *what =
      lw_text_for_display (self->detail != NULL ? self->detail : _ (states[self->state].text));
  g_autofree char *where = lw_text_location (self->file, self->line);

  if (self->description != NULL)
    return lw_text_for_display (self->description);
  return self->file != NULL ? g_strdup_printf (_ ("%s at %s"), what, where)
                            : g_steal_pointer (&what);
}

static void
add_number (JsonBuilder *builder, const char *name, int number, gboolean is_known)
{
  if (is_known)
    lw_json_add_int (builder, name, number);
  else
    lw_json_add_string (builder, name, NULL);
}

void
lw_json_add_rank (JsonBuilder *builder, const LwRank *self)
{
  g_autofree char *name = lw_rank_dup_name (self);

  add_number (builder, "rank", self->number, self->number != LW_NO_RANK);
  lw_json_add_string (builder, "name", name);
  lw_json_add_string (builder, "host", self->host);
  add_number (builder, "pid", self->pid, self->pid != 0);
  lw_json_add_string (builder, "state", states[self->state].name);
  lw_json_add_place (builder, self->file, self->line);
}

GPtrArray *
lw_rank_array_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lw_rank_unref);
}

static char *
describe_numbers (const GArray *numbers)
{
  g_autofree char *list = lw_rank_list_describe ((const guint *) numbers->data, numbers->len);

  return strlen (list) <= MAX_LIST_LENGTH
             ? g_steal_pointer (&list)
             : g_strdup_printf (ngettext ("%u rank", "%u ranks", numbers->len), numbers->len);
}

char *
lw_rank_array_describe (const GPtrArray *ranks)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (MAX_NAMES + 1, g_free, TRUE);
  guint n_more = 0;

  for (guint i = 0; i < ranks->len; i++)
    {
      const LwRank *rank = lw_rank_at (ranks, i);

      if (rank->name == NULL)
        g_array_append_val (numbers, rank->number);
      else if (parts->len < MAX_NAMES)
        g_ptr_array_add (parts, lw_rank_dup_name (rank));
      else
        n_more++;
    }

  if (numbers->len > 0)
    g_ptr_array_insert (parts, 0, describe_numbers (numbers));
  if (n_more > 0)
    g_ptr_array_add (parts, g_strdup_printf (ngettext ("%u more", "%u more", n_more), n_more));
  return lw_text_enumerate ((char **) parts->pdata);
}

void
lw_json_add_rank_numbers (JsonBuilder *builder, const GPtrArray *ranks)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "ranks"));
  for (guint i = 0; i < ranks->len; i++)
    if (lw_rank_at (ranks, i)->number != LW_NO_RANK)
      json_builder_add_int_value (builder, lw_rank_at (ranks, i)->number);
  json_builder_end_array (builder);
}
