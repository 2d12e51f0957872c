/* The default layout, and layouts as JSON:
 *
 *   {"version": 1, "main": NODE, "floating": [{"width": 400, "height": 300, "content": NODE}]}
 *   NODE    {"split": "horizontal" or "vertical", "ratio": 0.5, "start": NODE, "end": NODE}
 *        or {"tabs": [ID…], "current": ID, "place": "right"} */

#include "dock/lw-dock-private.h"

#define FORMAT_VERSION 1
#define MAX_DEPTH 64
#define MAX_WINDOW_SIZE 8192
#define TOP_RATIO 0.68
#define PAIR_RATIO 0.535
#define RIGHT_RATIO (1 - LW_DOCK_RIGHT_SHARE)

static const char *const place_names[LW_N_DOCK_PLACES] = { "documents",    "right",
                                                           "bottom-left",  "bottom-middle",
                                                           "bottom-right", "left" };

/* Takes every tab out of its group, and starts again from an empty site. */
static void
clear (LwDockArea *self)
{
  if (self->site != NULL)
    lw_dock_release_focus (self->site);
  for (guint i = self->tabs->len; i-- > 0;)
    {
      LwDockTab *tab = g_ptr_array_index (self->tabs, i);

      lw_dock_group_remove (tab->group, tab);
    }
  g_ptr_array_set_size (self->floats, 0);
  g_hash_table_remove_all (self->last_groups);
  g_clear_pointer (&self->site, gtk_widget_unparent);
  lw_dock_area_queue_tidy (self);
}

static void
set_main_node (LwDockArea *self, GtkWidget *node)
{
  self->site = lw_dock_site_new (self, node);
  gtk_widget_set_parent (self->site, GTK_WIDGET (self));
}

static GtkWidget *
new_group (LwDockArea *self, LwDockPlace place)
{
  return GTK_WIDGET (lw_dock_group_new (self, place));
}

/* Every open page goes to its place. Places that are still empty at the next frame collapse. */
void
lw_dock_area_reset (LwDockArea *self)
{
  GtkWidget *top =
      lw_dock_split_new (GTK_ORIENTATION_HORIZONTAL, RIGHT_RATIO,
                         new_group (self, LW_DOCK_DOCUMENTS), new_group (self, LW_DOCK_RIGHT));
  GtkWidget *pair = lw_dock_split_new (GTK_ORIENTATION_HORIZONTAL, PAIR_RATIO,
                                       new_group (self, LW_DOCK_BOTTOM_LEFT),
                                       new_group (self, LW_DOCK_BOTTOM_MIDDLE));
  GtkWidget *bottom = lw_dock_split_new (GTK_ORIENTATION_HORIZONTAL, RIGHT_RATIO, pair,
                                         new_group (self, LW_DOCK_BOTTOM_RIGHT));

  clear (self);
  set_main_node (self, lw_dock_split_new (GTK_ORIENTATION_VERTICAL, TOP_RATIO, top, bottom));
  for (guint i = 0; i < self->tabs->len; i++)
    lw_dock_area_send_home (self, g_ptr_array_index (self->tabs, i));
}

static gboolean
has_ratio (GtkWidget *node, double ratio)
{
  return LW_IS_DOCK_SPLIT (node) &&
         G_APPROX_VALUE (lw_dock_split_get_ratio (LW_DOCK_SPLIT (node)), ratio, 1e-6);
}

gboolean
lw_dock_area_has_default_splits (LwDockArea *self)
{
  g_autoptr (GPtrArray) groups = lw_dock_area_list_groups (self);
  GtkWidget *all = gtk_widget_get_first_child (self->site);
  GtkWidget *bottom = gtk_widget_get_last_child (all);

  /* The four splits hold a group for each place but the left. */
  return groups->len == LW_N_DOCK_PLACES - 1 && has_ratio (all, TOP_RATIO) &&
         has_ratio (gtk_widget_get_first_child (all), RIGHT_RATIO) &&
         has_ratio (bottom, RIGHT_RATIO) &&
         has_ratio (gtk_widget_get_first_child (bottom), PAIR_RATIO);
}

static JsonObject *
save_node (GtkWidget *node)
{
  JsonObject *object = json_object_new ();
  LwDockGroup *group;
  JsonArray *ids;

  if (LW_IS_DOCK_SPLIT (node))
    {
      json_object_set_string_member (object, "split",
                                     lw_dock_split_get_orientation (LW_DOCK_SPLIT (node)) ==
                                             GTK_ORIENTATION_VERTICAL
                                         ? "vertical"
                                         : "horizontal");
      json_object_set_double_member (object, "ratio",
                                     lw_dock_split_get_ratio (LW_DOCK_SPLIT (node)));
      json_object_set_object_member (object, "start",
                                     save_node (gtk_widget_get_first_child (node)));
      json_object_set_object_member (object, "end", save_node (gtk_widget_get_last_child (node)));
      return object;
    }

  group = LW_DOCK_GROUP (node);
  ids = json_array_new ();
  for (guint i = 0; i < group->tabs->len; i++)
    json_array_add_string_element (ids, LW_DOCK_TAB (g_ptr_array_index (group->tabs, i))->id);
  json_object_set_array_member (object, "tabs", ids);
  if (group->current != NULL)
    json_object_set_string_member (object, "current", group->current->id);
  if (group->place != LW_DOCK_NO_PLACE)
    json_object_set_string_member (object, "place", place_names[group->place]);
  return object;
}

JsonNode *
lw_dock_area_save (LwDockArea *self)
{
  g_autoptr (JsonObject) layout = json_object_new ();
  JsonArray *floating = json_array_new ();

  for (guint i = 0; i < self->floats->len; i++)
    {
      GtkWindow *window = g_ptr_array_index (self->floats, i);
      JsonObject *object = json_object_new ();
      int width;
      int height;

      gtk_window_get_default_size (window, &width, &height);
      json_object_set_int_member (object, "width", width);
      json_object_set_int_member (object, "height", height);
      json_object_set_object_member (
          object, "content",
          save_node (gtk_widget_get_first_child (gtk_window_get_child (window))));
      json_array_add_object_element (floating, object);
    }

  json_object_set_int_member (layout, "version", FORMAT_VERSION);
  json_object_set_object_member (layout, "main",
                                 save_node (gtk_widget_get_first_child (self->site)));
  json_object_set_array_member (layout, "floating", floating);
  return json_node_init_object (json_node_alloc (), layout);
}

/* These take anything, NULL included, and give NULL or 0 for what is not there. */

static JsonNode *
get_member (JsonNode *node, const char *name)
{
  return node != NULL && JSON_NODE_HOLDS_OBJECT (node)
             ? json_object_get_member (json_node_get_object (node), name)
             : NULL;
}

static const char *
get_string (JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_string (node) : NULL;
}

static double
get_number (JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_double (node) : 0;
}

static JsonArray *
get_array (JsonNode *node)
{
  return node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
}

static LwDockPlace
get_place (JsonNode *node)
{
  LwDockPlace place = 0;

  while (place < LW_DOCK_NO_PLACE &&
         g_strcmp0 (place_names[place], get_string (get_member (node, "place"))) != 0)
    place++;
  return place;
}

/* Collects the ids of the pages, and counts the groups for documents. */
static gboolean
check_node (JsonNode *node, guint depth, GPtrArray *ids, guint *n_document_groups)
{
  JsonArray *tabs = get_array (get_member (node, "tabs"));
  double ratio = get_number (get_member (node, "ratio"));

  if (get_member (node, "split") != NULL)
    return depth < MAX_DEPTH && ratio > 0 && ratio < 1 &&
           check_node (get_member (node, "start"), depth + 1, ids, n_document_groups) &&
           check_node (get_member (node, "end"), depth + 1, ids, n_document_groups);

  for (guint i = 0; tabs != NULL && i < json_array_get_length (tabs); i++)
    {
      const char *id = get_string (json_array_get_element (tabs, i));

      if (id == NULL)
        return FALSE;
      g_ptr_array_add (ids, (gpointer) id);
    }
  *n_document_groups += get_place (node) == LW_DOCK_DOCUMENTS;
  return tabs != NULL;
}

static gboolean
check (JsonNode *layout, GPtrArray *ids)
{
  JsonArray *floating = get_array (get_member (layout, "floating"));
  guint n_document_groups = 0;

  if (get_number (get_member (layout, "version")) != FORMAT_VERSION || floating == NULL ||
      !check_node (get_member (layout, "main"), 0, ids, &n_document_groups) ||
      n_document_groups != 1)
    return FALSE;
  for (guint i = 0; i < json_array_get_length (floating); i++)
    if (!check_node (get_member (json_array_get_element (floating, i), "content"), 0, ids,
                     &n_document_groups))
      return FALSE;
  return n_document_groups == 1;
}

static gboolean
is_unplaced (gconstpointer tab, gconstpointer id)
{
  return ((const LwDockTab *) tab)->group == NULL &&
         g_str_equal (((const LwDockTab *) tab)->id, id);
}

static GtkWidget *
build_node (LwDockArea *self, JsonNode *node)
{
  JsonArray *ids = get_array (get_member (node, "tabs"));
  LwDockGroup *group;

  if (get_member (node, "split") != NULL)
    return lw_dock_split_new (g_strcmp0 (get_string (get_member (node, "split")), "vertical") == 0
                                  ? GTK_ORIENTATION_VERTICAL
                                  : GTK_ORIENTATION_HORIZONTAL,
                              get_number (get_member (node, "ratio")),
                              build_node (self, get_member (node, "start")),
                              build_node (self, get_member (node, "end")));

  group = lw_dock_group_new (self, get_place (node));
  for (guint i = 0; i < json_array_get_length (ids); i++)
    {
      const char *id = json_array_get_string_element (ids, i);
      guint index;

      if (!g_ptr_array_find_with_equal_func (self->tabs, id, is_unplaced, &index))
        continue;
      lw_dock_group_insert (group, g_ptr_array_index (self->tabs, index), G_MAXINT);
      if (g_strcmp0 (id, get_string (get_member (node, "current"))) == 0)
        lw_dock_group_select (group, g_ptr_array_index (self->tabs, index));
    }
  return GTK_WIDGET (group);
}

static int
get_window_size (JsonNode *window, const char *name)
{
  double size = get_number (get_member (window, name));

  return (int) CLAMP (size, 1, MAX_WINDOW_SIZE);
}

/* A damaged layout gives FALSE and changes nothing. Pages that it does not name are asked to
 * close. */
gboolean
lw_dock_area_load (LwDockArea *self, JsonNode *layout, LwDockOpenFunc open, gpointer data)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new ();
  g_autoptr (GPtrArray) unnamed = g_ptr_array_new_with_free_func (g_object_unref);
  JsonArray *floating = get_array (get_member (layout, "floating"));

  if (!check (layout, ids))
    return FALSE;
  for (guint i = 0; i < ids->len; i++)
    open (g_ptr_array_index (ids, i), data);

  clear (self);
  set_main_node (self, build_node (self, get_member (layout, "main")));
  for (guint i = 0; i < json_array_get_length (floating); i++)
    {
      JsonNode *window = json_array_get_element (floating, i);

      lw_dock_float_new (self, build_node (self, get_member (window, "content")),
                         get_window_size (window, "width"), get_window_size (window, "height"));
    }

  for (guint i = 0; i < self->tabs->len; i++)
    if (LW_DOCK_TAB (g_ptr_array_index (self->tabs, i))->group == NULL)
      g_ptr_array_add (unnamed, g_object_ref (g_ptr_array_index (self->tabs, i)));
  for (guint i = 0; i < unnamed->len; i++)
    {
      LwDockTab *tab = g_ptr_array_index (unnamed, i);

      lw_dock_area_send_home (self, tab);
      lw_dock_area_close (self, tab->page);
    }
  return TRUE;
}
