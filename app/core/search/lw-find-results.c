#include "core/search/lw-find-results.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/source/lw-file-search.h"

struct _LwFindResults
{
  LwModel parent_instance;

  GListStore *rows;
  int current;
  char *root;
  char *summary;
  GCancellable *searching;
};

G_DEFINE_FINAL_TYPE (LwFindResults, lw_find_results, LW_TYPE_MODEL)

GListModel *
lw_find_results_get_rows (LwFindResults *self)
{
  return G_LIST_MODEL (self->rows);
}

void
lw_find_results_set (LwFindResults *self, GPtrArray *spots, const char *root, const char *summary)
{
  g_cancellable_cancel (self->searching);
  g_clear_object (&self->searching);
  self->current = -1;
  lw_text_set (&self->root, root);
  lw_text_set (&self->summary, summary);
  g_list_store_remove_all (self->rows);
  if (spots != NULL)
    g_list_store_splice (self->rows, 0, 0, spots->pdata, spots->len);
  lw_model_changed (self);
}

void
lw_find_results_search (LwFindResults *self,
                        const LwTextQuery *query,
                        const char *root,
                        GHashTable *unsaved)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_auto (LwTextSearch) search = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *summary = NULL;

  lw_find_results_set (self, NULL, root, _ ("Searching…"));
  self->searching = g_object_ref (cancellable);
  if (lw_text_search_run (&search, query, root, unsaved, cancellable, &error))
    {
      summary = lw_text_search_dup_summary (&search);
      lw_find_results_set (self, search.spots, root, summary);
    }
  else if (!g_cancellable_is_cancelled (cancellable))
    lw_find_results_set (self, NULL, root, error->message);
}

int
lw_find_results_get_current (LwFindResults *self)
{
  return self->current;
}

LwSpot *
lw_find_results_set_current (LwFindResults *self, guint position)
{
  g_autoptr (LwSpot) spot = g_list_model_get_item (G_LIST_MODEL (self->rows), position);

  self->current = (int) position;
  lw_model_changed (self);
  return spot;
}

char *
lw_find_results_dup_file (LwFindResults *self, LwSpot *spot)
{
  return lw_text_for_display (lw_path_relative_to (spot->path, self->root));
}

static const char *
lw_find_results_get_notice (LwModel *model)
{
  LwFindResults *self = LW_FIND_RESULTS (model);

  return self->summary != NULL ? self->summary
                               : _ ("Type a text and press Enter to search the project’s files.");
}

static void
lw_find_results_describe (LwModel *model, JsonBuilder *builder)
{
  LwFindResults *self = LW_FIND_RESULTS (model);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->rows)); i++)
    {
      g_autoptr (LwSpot) spot = g_list_model_get_item (G_LIST_MODEL (self->rows), i);
      g_autofree char *name = g_filename_display_basename (spot->path);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "file", name);
      lw_json_add_string (builder, "path", spot->path);
      lw_json_add_int (builder, "line", spot->line);
      lw_json_add_string (builder, "text", spot->label);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_find_results_finalize (GObject *object)
{
  LwFindResults *self = LW_FIND_RESULTS (object);

  g_object_unref (self->rows);
  g_free (self->root);
  g_free (self->summary);

  G_OBJECT_CLASS (lw_find_results_parent_class)->finalize (object);
}

static void
lw_find_results_class_init (LwFindResultsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_find_results_finalize;
  LW_MODEL_CLASS (klass)->get_notice = lw_find_results_get_notice;
  LW_MODEL_CLASS (klass)->describe = lw_find_results_describe;
}

static void
lw_find_results_init (LwFindResults *self)
{
  self->rows = g_list_store_new (LW_TYPE_SPOT);
  self->current = -1;
}
