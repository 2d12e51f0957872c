/* CUDA Info as JSON: what scripts print, and what is saved. */

#include "core/base/lw-fiber.h"
#include "panels/info/lw-cuda-info-panel-private.h"
#include "panels/memory/lw-memory-widgets.h"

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

/* The objects of a full GPU would stall the window, so a thread makes them. By its end @sheet may
 * be gone. */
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
lw_cuda_info_panel_describe (LwPanel *panel, JsonBuilder *builder)
{
  LwCudaInfoPanel *self = LW_CUDA_INFO_PANEL (panel);
  const LwPageTable *page_table = lw_cuda_info_get_page_table (self->info);
  LwInfoPage page = lw_cuda_info_get_page (self->info);
  const LwInfoQuery *query = lw_cuda_info_get_query (self->info, page);

  lw_json_add_string (builder, "page", lw_info_page_get_spec (page)->name);
  lw_json_add_int (builder, "total", page_table != NULL ? page_table->total : 0);
  lw_json_add_string (builder, "filter", query->text);
  lw_json_add_string (builder, "error", query->error);
  if (query->error != NULL)
    lw_json_add_int (builder, "error_at", g_utf8_strlen (query->text, query->mistake.start));

  json_builder_begin_array (json_builder_set_member_name (builder, "columns"));
  for (guint i = 0; i < lw_info_page_get_spec (page)->n_columns; i++)
    if (lw_info_table_shows_column (self->tables[page], i))
      json_builder_add_string_value (builder, get_title (page, i));
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  if (page_table != NULL)
    describe_rows (page_table, builder);
  json_builder_end_array (builder);
}

static JsonObject *
save_page (LwCudaInfoPanel *self, LwInfoPage page)
{
  const LwInfoQuery *query = lw_cuda_info_get_query (self->info, page);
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
lw_cuda_info_panel_save (LwPanel *panel, JsonObject *state)
{
  LwCudaInfoPanel *self = LW_CUDA_INFO_PANEL (panel);
  JsonArray *bookmarks = json_array_new ();

  json_object_set_string_member (state, "page",
                                 lw_info_page_get_spec (lw_cuda_info_get_page (self->info))->name);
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

/* An empty object for a node that is missing or something else. */
static JsonObject *
dup_object (JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_node_dup_object (node)
                                                       : json_object_new ();
}

static void
load_page (LwCudaInfoPanel *self, LwInfoPage page, JsonNode *node)
{
  g_autoptr (JsonObject) state = dup_object (node);
  g_autoptr (JsonObject) columns = dup_object (json_object_get_member (state, "columns"));

  for (guint i = 0; i < lw_info_page_get_spec (page)->n_columns; i++)
    {
      gint64 shown = lw_state_get_int (columns, get_title (page, i), -1);

      self->choices[page][i] = shown < 0   ? LW_COLUMN_UNCHOSEN
                               : shown > 0 ? LW_COLUMN_SHOWN
                                           : LW_COLUMN_HIDDEN;
    }

  lw_cuda_info_set_filter (self->info, page, lw_state_get_string (state, "filter"));
  lw_cuda_info_set_order (
      self->info, page,
      (LwPageTableOrder){ lw_info_page_find_column (page, lw_state_get_string (state, "sort")),
                          lw_state_get_int (state, "descending", 0) != 0 });
}

void
lw_cuda_info_panel_load (LwPanel *panel, JsonObject *state)
{
  LwCudaInfoPanel *self = LW_CUDA_INFO_PANEL (panel);
  JsonNode *node = json_object_get_member (state, "bookmarks");
  JsonArray *bookmarks =
      node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
  LwInfoPage page;

  lw_bookmarks_reset (self->bookmarks);
  for (guint i = 0; bookmarks != NULL && i < json_array_get_length (bookmarks); i++)
    {
      g_autoptr (JsonObject) item = dup_object (json_array_get_element (bookmarks, i));

      if (lw_info_page_from_name (lw_state_get_string (item, "page"), &page, NULL))
        lw_bookmarks_add (self->bookmarks, lw_state_get_string (item, "name"), page,
                          lw_state_get_string (item, "filter"), NULL);
    }

  for (page = 0; page < LW_N_PAGES; page++)
    load_page (self, page, json_object_get_member (state, lw_info_page_get_spec (page)->name));
  if (!lw_info_page_from_name (lw_state_get_string (state, "page"), &page, NULL))
    page = LW_PAGE_WARPS;
  lw_cuda_info_set_page (self->info, page);
}
