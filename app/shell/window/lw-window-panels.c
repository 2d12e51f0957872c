/* The registry of docks. */

#include <glib/gi18n.h>

#include "shell/window/lw-commands.h"
#include "shell/window/lw-window-private.h"

void
lw_panel_slot_free (gpointer data)
{
  LwPanelSlot *slot = data;

  g_clear_object (&slot->panel);
  g_free (slot->id);
  g_free (slot->title);
  g_free (slot);
}

static LwPanelSlot *
find_slot (LwWindow *self, const char *id)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = g_ptr_array_index (self->slots, i);

      if (g_str_equal (slot->id, id))
        return slot;
    }
  return NULL;
}

/* Makes the panel if need be, without showing it. NULL for an unknown @id. */
LwPanel *
lw_window_get_panel (LwWindow *self, const char *id)
{
  LwPanelSlot *slot = find_slot (self, id);

  if (slot == NULL)
    return g_str_equal (id, "source") ? LW_PANEL (lw_documents_get_active (self->documents)) : NULL;

  if (slot->panel == NULL)
    {
      slot->panel = g_object_ref_sink (
          g_object_new (slot->kind->get_type (), "session", self->session, "model",
                        lw_workbench_get_model (self->workbench, id), "name", id, NULL));
      gtk_accessible_update_property (GTK_ACCESSIBLE (slot->panel), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      slot->title, -1);
    }
  return slot->panel;
}

/* NULL unless the dock is on screen. */
LwPanel *
lw_window_get_visible_panel (LwWindow *self, const char *id)
{
  LwPanel *panel = find_slot (self, id)->panel;

  return panel != NULL && gtk_widget_get_mapped (GTK_WIDGET (panel)) ? panel : NULL;
}

static void
open_slot (LwWindow *self, LwPanelSlot *slot)
{
  GtkWidget *panel = GTK_WIDGET (lw_window_get_panel (self, slot->id));

  if (!lw_dock_area_contains (self->dock_area, panel))
    lw_dock_area_add (self->dock_area, panel, slot->id, slot->title, slot->kind->place);
}

/* Makes one of the default docks ahead of its use. FALSE if there is none left to make. */
gboolean
lw_window_make_next_default (LwWindow *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = g_ptr_array_index (self->slots, i);

      if (slot->is_default && slot->panel == NULL)
        return lw_window_get_panel (self, slot->id) != NULL;
    }
  return FALSE;
}

/* All in one go, since the dock area drops a group that stays empty. */
static void
open_defaults (LwWindow *self)
{
  self->has_layout = TRUE;
  lw_dock_area_reset (self->dock_area);
  for (guint i = 0; i < self->slots->len; i++)
    if (((LwPanelSlot *) g_ptr_array_index (self->slots, i))->is_default)
      open_slot (self, g_ptr_array_index (self->slots, i));
}

/* The start page comes up without the docks. */
void
lw_window_ensure_layout (LwWindow *self)
{
  if (!self->has_layout)
    open_defaults (self);
}

/* Opens the dock if it is closed, and brings it to the front. NULL for an unknown @id. */
LwPanel *
lw_window_show_panel (LwWindow *self, const char *id)
{
  LwPanelSlot *slot = find_slot (self, id);
  LwPanel *panel = lw_window_get_panel (self, id);

  if (panel == NULL)
    return NULL;

  lw_window_leave_start_page (self);
  if (slot != NULL)
    open_slot (self, slot);
  lw_dock_area_present (self->dock_area, GTK_WIDGET (panel));
  return panel;
}

static gboolean
has_mnemonic (GMenu *menu, char letter)
{
  for (int i = 0; i < g_menu_model_get_n_items (G_MENU_MODEL (menu)); i++)
    {
      g_autofree char *label = NULL;

      g_menu_model_get_item_attribute (G_MENU_MODEL (menu), i, G_MENU_ATTRIBUTE_LABEL, "s", &label);
      if (strchr (label, '_') != NULL &&
          g_ascii_tolower (strchr (label, '_')[1]) == g_ascii_tolower (letter))
        return TRUE;
    }
  return FALSE;
}

static const char *
find_free_letter (GMenu *menu, const char *text)
{
  for (; *text != '\0'; text++)
    if (g_ascii_isalpha (*text) && !has_mnemonic (menu, *text))
      return text;
  return NULL;
}

/* A title is also the text of a tab, and so has no mnemonic of its own. It gets its number, or else
 * its first letter that @menu has not used. A title in another script gets a letter of the
 * @english one, in brackets. */
static char *
build_label (GMenu *menu, const char *title, const char *english)
{
  const char *p = title + strlen (title) - 1;

  if (!g_ascii_isdigit (*p))
    p = find_free_letter (menu, title);
  if (p != NULL)
    return g_strdup_printf ("%.*s_%s", (int) (p - title), title, p);

  p = find_free_letter (menu, english);
  return p != NULL ? g_strdup_printf ("%s(_%c)", title, g_ascii_toupper (*p)) : g_strdup (title);
}

static void
add_kind (LwWindow *self, const LwPanelKind *kind)
{
  GMenu *windows = lw_commands_get_menu (self, "windows");
  g_autoptr (GMenu) menu = kind->count > 1 ? g_menu_new () : g_object_ref (windows);

  for (guint i = 1; i <= kind->count; i++)
    {
      LwPanelSlot *slot = g_new0 (LwPanelSlot, 1);
      g_autofree char *action = NULL;
      g_autofree char *label = NULL;

      slot->kind = kind;
      slot->id = kind->count > 1 ? g_strdup_printf ("%s-%u", kind->id, i) : g_strdup (kind->id);
      slot->title = kind->count > 1 ? g_strdup_printf ("%s %u", _ (kind->title), i)
                                    : g_strdup (_ (kind->title));
      slot->is_default = kind->is_default && i == 1;
      g_ptr_array_add (self->slots, slot);

      action = g_strconcat ("win.show::", slot->id, NULL);
      label = build_label (menu, slot->title, kind->title);
      g_menu_append (menu, label, action);
      if (i == 1 && kind->accel != NULL)
        lw_commands_set_accel (self, action, kind->accel);
    }

  if (kind->count > 1)
    {
      g_autofree char *label = build_label (windows, _ (kind->title), kind->title);

      g_menu_append_submenu (windows, label, G_MENU_MODEL (menu));
    }
}

/* @kinds must be static. */
void
lw_window_add_panel_kinds (LwWindow *self, const LwPanelKind *kinds, guint n_kinds)
{
  for (guint i = 0; i < n_kinds; i++)
    add_kind (self, &kinds[i]);
}

static void
open_page (const char *id, gpointer data)
{
  LwWindow *self = data;
  LwPanelSlot *slot = find_slot (self, id);
  g_autofree char *path = g_filename_from_uri (id, NULL, NULL);

  if (slot != NULL)
    open_slot (self, slot);
  else if (path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR))
    lw_documents_open (self->documents, path, 0);
}

JsonNode *
lw_window_save_layout (LwWindow *self)
{
  lw_window_ensure_layout (self);
  return lw_dock_area_save (self->dock_area);
}

/* A damaged layout gives FALSE and changes nothing. Unknown docks and lost files are left out. */
gboolean
lw_window_load_layout (LwWindow *self, JsonNode *layout)
{
  lw_window_ensure_layout (self);
  return lw_dock_area_load (self->dock_area, layout, open_page, self);
}

/* Files stay open. */
void
lw_window_reset_layout (LwWindow *self)
{
  lw_window_ensure_layout (self);
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = g_ptr_array_index (self->slots, i);

      if (slot->panel != NULL && lw_dock_area_contains (self->dock_area, GTK_WIDGET (slot->panel)))
        lw_dock_area_remove (self->dock_area, GTK_WIDGET (slot->panel));
    }
  open_defaults (self);
}
