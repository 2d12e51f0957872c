/* The Edit menu. */

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/window/lw-menu-bar.h"

/* Text widgets have these actions and their keys themselves. The menu only names the keys: as the
 * window's they would come first, and take Ctrl+C from the Terminal. */
static const struct
{
  const char *name;
  const char *action;
  const char *label;
  const char *section;
  const char *accel;
} edits[] = {
  { "undo", "text.undo", N_ ("_Undo"), "edit-undo", "<Control>z" },
  { "redo", "text.redo", N_ ("_Redo"), "edit-undo", "<Control>y" },
  { "cut", "clipboard.cut", N_ ("Cu_t"), "edit-clipboard", "<Control>x" },
  { "copy", "clipboard.copy", N_ ("_Copy"), "edit-clipboard", "<Control>c" },
  { "paste", "clipboard.paste", N_ ("_Paste"), "edit-clipboard", "<Control>v" },
  { "select-all", "selection.select-all", N_ ("Select _All"), "edit-clipboard", "<Control>a" },
  { "toggle-comment", "source.toggle-comment", N_ ("Toggle Line Co_mment"), "edit-clipboard",
    "<Control>slash" },
};

static gboolean
edit (LwWindow *window, const char *name, GError **error)
{
  g_autoptr (GtkWidget) focus = lw_menu_bar_dup_last_focus (GTK_WINDOW (window));
  GtkWidget *page = lw_dock_area_get_active (lw_window_get_dock_area (window));
  guint i = 0;

  while (i < G_N_ELEMENTS (edits) && !g_str_equal (name, edits[i].name))
    i++;
  if (i == G_N_ELEMENTS (edits))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not undo, redo, cut, copy, paste, select-all or toggle-comment."),
                    name);

  if (page != NULL && gtk_widget_get_root (page) != GTK_ROOT (window))
    g_set_object (&focus, gtk_root_get_focus (gtk_widget_get_root (page)));
  if (focus != NULL && gtk_widget_get_mapped (focus) &&
      (gtk_widget_activate_action (focus, edits[i].action, NULL) ||
       (g_str_equal (name, "copy") && gtk_widget_activate_action (focus, "table.copy", NULL))))
    {
      gtk_widget_grab_focus (focus);
      return TRUE;
    }
  return lw_fail (error, LW_ERROR_FAILED, _ ("Click in the text to edit first."));
}

static LwFindBar *
get_find_bar (LwWindow *window, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);

  if (panel == NULL)
    return NULL;
  lw_dock_area_focus (lw_window_get_dock_area (window), GTK_WIDGET (panel));
  return lw_source_panel_get_find_bar (panel);
}

static gboolean
search (LwWindow *window, void (*func) (LwFindBar *, gboolean), gboolean flag, GError **error)
{
  LwFindBar *bar = get_find_bar (window, error);

  if (bar != NULL)
    func (bar, flag);
  return bar != NULL;
}

static gboolean
find (LwWindow *window, const char *argument, GError **error)
{
  return search (window, lw_find_bar_open, FALSE, error);
}

static gboolean
replace (LwWindow *window, const char *argument, GError **error)
{
  return search (window, lw_find_bar_open, TRUE, error);
}

static gboolean
find_next (LwWindow *window, const char *argument, GError **error)
{
  return search (window, lw_find_bar_find, TRUE, error);
}

static gboolean
find_previous (LwWindow *window, const char *argument, GError **error)
{
  return search (window, lw_find_bar_find, FALSE, error);
}

void
lw_edit_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "edit", edit, .takes_argument = TRUE },
    { "find", find, NULL, N_ ("_Find…"), "edit-find", "<Control>f" },
    { "find-next", find_next, NULL, N_ ("Find _Next"), "edit-find", "F3" },
    { "find-previous", find_previous, NULL, N_ ("Find Pre_vious"), "edit-find", "<Shift>F3" },
    { "replace", replace, NULL, N_ ("Rep_lace…"), "edit-find", "<Control>h" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_enable_with_source (window, "find find-next find-previous replace");
  for (guint i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (_ (edits[i].label), NULL);

      g_menu_item_set_action_and_target (item, "win.edit", "s", edits[i].name);
      g_menu_item_set_attribute (item, "accel", "s", edits[i].accel);
      g_menu_append_item (lw_commands_get_menu (window, edits[i].section), item);
    }
}
