/* CUDA Info as JSON: what scripts print, and what is saved. */

#include "core/base/lw-fiber.h"
#include "core/info/lw-cuda-info-private.h"

typedef struct
{
  LwInfoPage page;
  GPtrArray *nodes; /* row after row */
  JsonBuilder *builder;
} Cells;

static const char *
get_title (LwInfoPage page, guint column)
{
  return lw_info_field_get_title (lw_info_page_get_spec (page)->columns[column].field);
}

static void
add_rows (gpointer data)
{
  const Cells *cells = data;
  guint n_columns = lw_info_page_get_spec (cells->page)->n_columns;

  for (guint first = 0; first < cells->nodes->len; first += n_columns)
    {
      g_autoptr (JsonObject) row = json_object_new ();

      for (guint i = 0; i < n_columns; i++)
        json_object_set_member (row, get_title (cells->page, i),
                                json_node_ref (g_ptr_array_index (cells->nodes, first + i)));
      json_builder_add_value (cells->builder, json_node_init_object (json_node_alloc (), row));
    }
}

/* The objects of a full GPU would stall the window, so a thread makes them. By its end @page_table
 * may be gone. */
static void
describe_rows (const LwPageTable *page_table, JsonBuilder *builder)
{
  const LwInfoPageSpec *spec = lw_info_page_get_spec (page_table->page);
  /* A node is shared by all cells with its text, or a full GPU would take tens of megabytes. */
  g_autoptr (GHashTable) known =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) json_node_unref);
  g_autoptr (GPtrArray) nodes = g_ptr_array_sized_new (page_table->shown->len * spec->n_columns);

  for (guint i = 0; i < page_table->shown->len; i++)
    for (guint j = 0; j < spec->n_columns; j++)
      {
        LwCellBuffer buffer;
        LwCellValue cell_value =
            lw_info_row_get (page_table->shown->pdata[i], spec->columns[j].field, &buffer);
        const char *text = lw_cell_value_format_english (&cell_value, &buffer);
        JsonNode *node = g_hash_table_lookup (known, text);

        if (node == NULL)
          {
            node = json_node_init_string (json_node_alloc (), text);
            g_hash_table_insert (known, (gpointer) json_node_get_string (node), node);
          }
        g_ptr_array_add (nodes, node);
      }
  lw_fiber_run_in_thread (add_rows, &(Cells){ page_table->page, nodes, builder });
}

void
lw_cuda_info_describe (LwModel *model, JsonBuilder *builder)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);
  const LwPageTable *page_table = lw_cuda_info_get_page_table (self);
  LwInfoPage page = lw_cuda_info_get_page (self);
  const LwInfoQuery *query = lw_cuda_info_get_query (self, page);

  lw_json_add_string (builder, "page", lw_info_page_get_spec (page)->name);
  lw_json_add_int (builder, "total", page_table != NULL ? page_table->total : 0);
  lw_json_add_string (builder, "filter", query->text);
  lw_json_add_string (builder, "error", query->error);
  if (query->error != NULL)
    lw_json_add_int (builder, "error_at", g_utf8_strlen (query->text, query->mistake.start));

  json_builder_begin_array (json_builder_set_member_name (builder, "columns"));
  for (guint i = 0; i < lw_info_page_get_spec (page)->n_columns; i++)
    if (lw_cuda_info_shows_column (self, page, i))
      json_builder_add_string_value (builder, get_title (page, i));
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  if (page_table != NULL)
    describe_rows (page_table, builder);
  json_builder_end_array (builder);
}

static JsonObject *
save_page (LwCudaInfo *self, LwInfoPage page)
{
  const LwInfoQuery *query = lw_cuda_info_get_query (self, page);
  JsonObject *state = json_object_new ();
  JsonObject *columns = json_object_new ();

  for (guint i = 0; i < lw_info_page_get_spec (page)->n_columns; i++)
    if (self->choices[page][i] != LW_COLUMN_UNCHOSEN)
      json_object_set_boolean_member (columns, get_title (page, i),
                                      self->choices[page][i] == LW_COLUMN_SHOWN);
  json_object_set_object_member (state, "columns", columns);
  json_object_set_string_member (state, "filter", query->text);
  if (query->order.column >= 0)
    {
      json_object_set_string_member (state, "sort", get_title (page, (guint) query->order.column));
      json_object_set_boolean_member (state, "descending", query->order.descending);
    }
  return state;
}

void
lw_cuda_info_save (LwModel *model, JsonObject *state)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);
  JsonArray *bookmarks = json_array_new ();

  json_object_set_string_member (state, "page",
                                 lw_info_page_get_spec (lw_cuda_info_get_page (self))->name);
  for (LwInfoPage page = 0; page < LW_N_PAGES; page++)
    json_object_set_object_member (state, lw_info_page_get_spec (page)->name,
                                   save_page (self, page));

  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      const LwBookmark *bookmark = &g_array_index (self->bookmarks, LwBookmark, i);
      JsonObject *item;

      if (bookmark->english != NULL)
        continue;
      item = json_object_new ();
      json_object_set_string_member (item, "name", bookmark->name);
      json_object_set_string_member (item, "page", lw_info_page_get_spec (bookmark->page)->name);
      json_object_set_string_member (item, "filter", bookmark->filter);
      json_array_add_object_element (bookmarks, item);
    }
  json_object_set_array_member (state, "bookmarks", bookmarks);
}

static const char *
get_text (JsonObject *state, const char *name)
{
  const char *text = lw_member_get_string (state, name);

  return text != NULL ? text : "";
}

static void
load_page (LwCudaInfo *self, LwInfoPage page, JsonObject *state)
{
  JsonObject *columns = lw_member_get_object (state, "columns");

  for (guint i = 0; i < lw_info_page_get_spec (page)->n_columns; i++)
    {
      const char *title = get_title (page, i);

      self->choices[page][i] = lw_member_get_boolean (columns, title, FALSE)  ? LW_COLUMN_SHOWN
                               : lw_member_get_boolean (columns, title, TRUE) ? LW_COLUMN_UNCHOSEN
                                                                              : LW_COLUMN_HIDDEN;
    }

  lw_cuda_info_set_filter (self, page, get_text (state, "filter"));
  lw_cuda_info_set_order (
      self, page,
      (LwPageTableOrder){ lw_info_page_find_column (page, get_text (state, "sort")),
                          lw_member_get_boolean (state, "descending", FALSE) });
}

void
lw_cuda_info_load (LwModel *model, JsonObject *state)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);
  JsonArray *bookmarks = lw_member_get_array (state, "bookmarks");
  LwInfoPage page;

  lw_bookmarks_reset (self->bookmarks);
  for (guint i = 0; i < lw_elements_count (bookmarks); i++)
    {
      JsonObject *item = lw_json_node_get_object (json_array_get_element (bookmarks, i));

      if (lw_info_page_from_name (get_text (item, "page"), &page, NULL))
        lw_bookmarks_add (self->bookmarks, get_text (item, "name"), page, get_text (item, "filter"),
                          NULL);
    }

  for (page = 0; page < LW_N_PAGES; page++)
    load_page (self, page, lw_member_get_object (state, lw_info_page_get_spec (page)->name));
  if (!lw_info_page_from_name (get_text (state, "page"), &page, NULL))
    page = LW_PAGE_WARPS;
  lw_cuda_info_set_page (self, page);
}
