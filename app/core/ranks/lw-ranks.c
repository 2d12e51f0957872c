#include "core/ranks/lw-ranks.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

struct _LwRanks
{
  LwModel parent_instance;

  GPtrArray *ranks;
  GPtrArray *groups;
  GArray *stacks; /* NULL until they are asked for */
  int current;
  char *summary;
  gboolean is_open;
};

enum
{
  CHOSEN,
  OPENED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwRanks, lw_ranks, LW_TYPE_MODEL)

static void
emit_changed (LwRanks *self)
{
  gboolean was_open = self->is_open;

  self->is_open = self->ranks->len > 0 || self->summary != NULL;
  g_clear_pointer (&self->stacks, g_array_unref);
  lw_model_changed (self);
  if (self->is_open && !was_open)
    g_signal_emit (self, signals[OPENED], 0);
}

void
lw_ranks_set (LwRanks *self, GPtrArray *ranks)
{
  g_autoptr (GPtrArray) old_ranks = self->ranks;
  g_autoptr (GPtrArray) old_groups = self->groups;

  self->ranks = g_ptr_array_ref (ranks);
  self->groups = lw_rank_groups_new (ranks, lw_rank_dup_key, NULL);
  emit_changed (self);
}

void
lw_ranks_set_current (LwRanks *self, int index)
{
  if (self->current == index)
    return;
  self->current = index;
  emit_changed (self);
}

void
lw_ranks_set_summary (LwRanks *self, const char *summary)
{
  if (lw_text_set (&self->summary, summary))
    emit_changed (self);
}

const GPtrArray *
lw_ranks_get_all (LwRanks *self)
{
  return self->ranks;
}

LwRank *
lw_ranks_get_current (LwRanks *self)
{
  return (guint) self->current < self->ranks->len ? lw_rank_at (self->ranks, self->current) : NULL;
}

const char *
lw_ranks_get_summary (LwRanks *self)
{
  return self->summary;
}

const GPtrArray *
lw_ranks_get_groups (LwRanks *self)
{
  return self->groups;
}

const LwRankGroup *
lw_ranks_find_group (LwRanks *self, const LwRank *rank)
{
  for (guint i = 0; i < self->groups->len; i++)
    if (g_ptr_array_find (lw_rank_group_at (self->groups, i)->ranks, rank, NULL))
      return lw_rank_group_at (self->groups, i);
  return NULL;
}

const GArray *
lw_ranks_get_stacks (LwRanks *self)
{
  const LwRank *current = lw_ranks_get_current (self);
  g_autoptr (GPtrArray) merged = NULL;

  if (self->stacks != NULL)
    return self->stacks;

  merged = g_ptr_array_new ();
  for (guint i = 0; i < self->ranks->len; i++)
    if (current != NULL && current->is_set_aside ? (int) i == self->current
                                                 : !lw_rank_at (self->ranks, i)->is_set_aside)
      g_ptr_array_add (merged, lw_rank_at (self->ranks, i));
  self->stacks = lw_merged_stack_new (merged);
  return self->stacks;
}

LwRank *
lw_ranks_find (LwRanks *self, const char *text, GError **error)
{
  LwRank *namesake = NULL;
  gint64 number;
  gboolean is_number = g_ascii_string_to_signed (text, 10, 0, G_MAXINT, &number, NULL);

  for (guint i = 0; i < self->ranks->len; i++)
    {
      LwRank *rank = lw_rank_at (self->ranks, i);
      gboolean has_number = is_number && rank->number == number;

      if (rank->name != NULL ? g_str_equal (rank->name, text) : has_number)
        return rank;
      if (has_number && namesake == NULL)
        namesake = rank;
    }

  if (namesake == NULL)
    lw_fail (error, LW_ERROR_FAILED, _ ("There is no rank “%s”."), text);
  return namesake;
}

void
lw_ranks_choose (LwRanks *self, LwRank *rank)
{
  g_autoptr (LwRank) held = lw_rank_ref (rank);

  g_signal_emit (self, signals[CHOSEN], 0, held);
}

static void
add_groups (JsonBuilder *builder, const GPtrArray *groups)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "groups"));
  for (guint i = 0; i < groups->len; i++)
    {
      const LwRankGroup *group = lw_rank_group_at (groups, i);
      g_autofree char *names = lw_rank_array_describe (group->ranks);
      g_autofree char *text = lw_rank_describe (lw_rank_group_get_first (group));

      lw_json_add_rank_numbers (json_builder_begin_object (builder), group->ranks);
      lw_json_add_string (builder, "names", names);
      lw_json_add_string (builder, "text", text);
      lw_json_add_boolean (builder, "odd", group->is_odd);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_ranks_describe (LwModel *model, JsonBuilder *builder)
{
  LwRanks *self = LW_RANKS (model);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < self->ranks->len; i++)
    {
      lw_json_add_rank (json_builder_begin_object (builder), lw_rank_at (self->ranks, i));
      lw_json_add_boolean (builder, "current", (int) i == self->current);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  add_groups (builder, self->groups);
  lw_json_add_merged_stack (builder, lw_ranks_get_stacks (self));
  lw_json_add_string (builder, "summary", self->summary);
}

static const char *
lw_ranks_get_notice (LwModel *model)
{
  return LW_RANKS (model)->is_open
             ? NULL
             : _ ("This dock groups the processes of a job. Start one with a launcher, or use "
                  "File > Open Folder of Dumps.");
}

static void
lw_ranks_finalize (GObject *object)
{
  LwRanks *self = LW_RANKS (object);

  g_clear_pointer (&self->stacks, g_array_unref);
  g_ptr_array_unref (self->groups);
  g_ptr_array_unref (self->ranks);
  g_free (self->summary);

  G_OBJECT_CLASS (lw_ranks_parent_class)->finalize (object);
}

static void
lw_ranks_class_init (LwRanksClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_ranks_finalize;
  LW_MODEL_CLASS (klass)->describe = lw_ranks_describe;
  LW_MODEL_CLASS (klass)->get_notice = lw_ranks_get_notice;

  signals[CHOSEN] = g_signal_new ("chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_POINTER);
  signals[OPENED] =
      g_signal_new ("opened", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_ranks_init (LwRanks *self)
{
  self->ranks = lw_rank_array_new ();
  self->groups = g_ptr_array_new ();
  self->current = -1;
}
