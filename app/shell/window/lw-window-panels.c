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

/* NULL for an unknown @id. */
LwPanelSlot *
lw_window_find_slot (LwWindow *self, const char *id)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = g_ptr_array_index (self->slots, i);

      if (g_str_equal (slot->id, id))
        return slot;
    }
  return NULL;
}

/* While nothing is stopped, all docks have the same to say, and the first on screen speaks for
 * them. */
static void
mute_repeated_notices (LwWindow *self)
{
  g_autoptr (GHashTable) said = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean is_stopped = lw_session_get_state (self->session) == LW_STATE_STOPPED;

  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanel *panel = ((LwPanelSlot *) g_ptr_array_index (self->slots, i))->panel;
      const char *notice = panel != NULL && gtk_widget_get_mapped (GTK_WIDGET (panel))
                               ? lw_panel_get_notice (panel)
                               : NULL;

      if (notice != NULL)
        lw_panel_set_muted (panel, !is_stopped && !g_hash_table_add (said, (gpointer) notice));
    }
}

/* Makes the panel if need be, without showing it. NULL for an unknown @id. */
LwPanel *
lw_window_get_panel (LwWindow *self, const char *id)
{
  LwPanelSlot *slot = lw_window_find_slot (self, id);

  if (slot == NULL)
    return g_str_equal (id, "source") ? LW_PANEL (lw_documents_get_active (self->documents)) : NULL;

  if (slot->panel == NULL)
    {
      slot->panel = g_object_ref_sink (
          g_object_new (slot->kind->get_type (), "session", self->session, "model",
                        lw_workbench_get_model (self->workbench, id), "name", id, NULL));
      gtk_accessible_update_property (GTK_ACCESSIBLE (slot->panel), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                      slot->title, -1);
      g_signal_connect_object (slot->panel, "notice-changed", G_CALLBACK (mute_repeated_notices),
                               self, G_CONNECT_SWAPPED);
    }
  return slot->panel;
}

/* NULL unless the dock is on screen. */
LwPanel *
lw_window_get_visible_panel (LwWindow *self, const char *id)
{
  LwPanel *panel = lw_window_find_slot (self, id)->panel;

  return panel != NULL && gtk_widget_get_mapped (GTK_WIDGET (panel)) ? panel : NULL;
}

/* Opens the dock if it is closed, and brings it to the front. NULL for an unknown @id. */
LwPanel *
lw_window_show_panel (LwWindow *self, const char *id)
{
  LwPanelSlot *slot = lw_window_find_slot (self, id);
  LwPanel *panel = lw_window_get_panel (self, id);

  if (panel == NULL)
    return NULL;

  lw_window_leave_start_page (self);
  if (slot != NULL && !lw_window_has_open (self, slot))
    {
      /* What is asked for stays, kernel or not. */
      slot->is_automatic = FALSE;
      lw_window_open_slot (self, slot);
    }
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
      slot->host_place = kind->place;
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
