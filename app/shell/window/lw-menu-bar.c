/* The menu bar borrows the keyboard: GTK's own would keep it after a menu has closed. Its menus are
 * slow to make, so they are filled once the window is on screen. */

#include "shell/window/lw-menu-bar.h"

#define LAST_FOCUS "lw-last-focus"
#define SECTIONS "lw-sections"

static void
free_weak_ref (gpointer ref)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

static gboolean
is_in_bar (GtkWidget *widget)
{
  return gtk_widget_get_ancestor (widget, GTK_TYPE_POPOVER_MENU_BAR) != NULL;
}

static void
remember_focus (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  if (focus != NULL && !is_in_bar (focus) &&
      gtk_widget_get_ancestor (focus, GTK_TYPE_POPOVER) == NULL)
    g_weak_ref_set (g_object_get_data (G_OBJECT (window), LAST_FOCUS), focus);
}

/* What had the keyboard before a menu took it, or NULL. */
GtkWidget *
lw_menu_bar_dup_last_focus (GtkWindow *window)
{
  return g_weak_ref_get (g_object_get_data (G_OBJECT (window), LAST_FOCUS));
}

static GtkWidget *
get_popover (GtkWidget *item)
{
  return gtk_widget_get_last_child (item);
}

static gboolean
give_back_focus (gpointer bar)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (bar));
  GtkWidget *focus = window != NULL ? gtk_window_get_focus (window) : NULL;
  g_autoptr (GtkWidget) last = window != NULL ? lw_menu_bar_dup_last_focus (window) : NULL;

  for (GtkWidget *item = gtk_widget_get_first_child (bar); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    if (gtk_widget_get_visible (get_popover (item)))
      return G_SOURCE_REMOVE;

  if ((focus == NULL || is_in_bar (focus)) && last != NULL && gtk_widget_get_mapped (last))
    {
      /* Grabbing would select all of an entry's text. */
      if (GTK_IS_TEXT (last))
        gtk_text_grab_focus_without_selecting (GTK_TEXT (last));
      else
        gtk_widget_grab_focus (last);
    }
  return G_SOURCE_REMOVE;
}

/* Once the chosen command has run, or the next menu has opened. */
static void
on_closed (GtkWidget *bar)
{
  g_idle_add_full (G_PRIORITY_HIGH, give_back_focus, g_object_ref (bar), g_object_unref);
}

static gboolean
fill_menu (gpointer empty)
{
  GMenuModel *sections = g_object_get_data (empty, SECTIONS);

  for (int i = 0; i < g_menu_model_get_n_items (sections); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (sections, i);

      g_menu_append_item (empty, section);
    }
  return G_SOURCE_REMOVE;
}

/* Each in a turn of the main loop of its own, and after the idle in which the window takes up its
 * keys: that updates every existing item once for each key. */
static gboolean
on_first_frame (GtkWidget *bar, GdkFrameClock *clock, gpointer copy)
{
  for (int i = 0; i < g_menu_model_get_n_items (copy); i++)
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE + 1 + i, fill_menu,
                     g_menu_model_get_item_link (copy, i, G_MENU_LINK_SUBMENU), g_object_unref);
  return G_SOURCE_REMOVE;
}

static GMenuModel *
copy_for_later (GMenuModel *menus)
{
  GMenu *copy = g_menu_new ();

  for (int i = 0; i < g_menu_model_get_n_items (menus); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new_from_model (menus, i);
      g_autoptr (GMenu) empty = g_menu_new ();

      g_object_set_data_full (G_OBJECT (empty), SECTIONS,
                              g_menu_item_get_link (item, G_MENU_LINK_SUBMENU), g_object_unref);
      g_menu_item_set_submenu (item, G_MENU_MODEL (empty));
      g_menu_append_item (copy, item);
    }
  return G_MENU_MODEL (copy);
}

/* What is in the sections of @menus may change later, but the sections stay. */
GtkWidget *
lw_menu_bar_new (GtkWindow *window, GMenuModel *menus)
{
  g_autoptr (GMenuModel) copy = copy_for_later (menus);
  GtkWidget *bar = gtk_popover_menu_bar_new_from_model (copy);

  gtk_widget_add_tick_callback (bar, on_first_frame, g_steal_pointer (&copy), g_object_unref);
  g_object_set_data_full (G_OBJECT (window), LAST_FOCUS, g_new0 (GWeakRef, 1), free_weak_ref);
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (remember_focus), NULL);
  for (GtkWidget *item = gtk_widget_get_first_child (bar); item != NULL;
       item = gtk_widget_get_next_sibling (item))
    g_signal_connect_object (get_popover (item), "closed", G_CALLBACK (on_closed), bar,
                             G_CONNECT_SWAPPED);
  return bar;
}
