/* Which docks are open, and where. The default layout has one form for kernels and one for host
 * code. It goes from one to the other by moving only the docks that differ, and never one that was
 * open when the user arranged the window. */

#include "shell/window/lw-window-private.h"

static LwPanelSlot *
get_slot (LwWindow *self, guint index)
{
  return g_ptr_array_index (self->slots, index);
}

void
lw_window_set_host_layout (LwWindow *self, const LwHostLayout *layout)
{
  self->host_layout = layout;
  for (const LwHostDockPlace *dock = layout->places; dock->id != NULL; dock++)
    lw_window_find_slot (self, dock->id)->host_place = dock->place;
}

static gboolean
is_for_kernels (const LwPanelSlot *slot)
{
  return slot->host_place == LW_DOCK_NO_PLACE;
}

/* Where the default layout has it now, if anywhere. */
static LwDockPlace
get_default_place (LwWindow *self, const LwPanelSlot *slot)
{
  return self->has_kernel ? slot->kind->place : slot->host_place;
}

static gboolean
is_open_by_default (LwWindow *self, const LwPanelSlot *slot)
{
  return slot->is_default && get_default_place (self, slot) != LW_DOCK_NO_PLACE;
}

gboolean
lw_window_has_open (LwWindow *self, LwPanelSlot *slot)
{
  return slot->panel != NULL && lw_dock_area_contains (self->dock_area, GTK_WIDGET (slot->panel));
}

void
lw_window_open_slot (LwWindow *self, LwPanelSlot *slot)
{
  LwDockPlace place = get_default_place (self, slot);

  if (!lw_window_has_open (self, slot))
    lw_dock_area_add (self->dock_area, GTK_WIDGET (lw_window_get_panel (self, slot->id)), slot->id,
                      slot->title, place != LW_DOCK_NO_PLACE ? place : slot->kind->place);
}

static gboolean
is_in_front (LwWindow *self, LwPanelSlot *slot)
{
  return lw_window_has_open (self, slot) && gtk_widget_get_visible (GTK_WIDGET (slot->panel));
}

static void
close_slot (LwWindow *self, LwPanelSlot *slot)
{
  if (lw_window_has_open (self, slot))
    lw_dock_area_remove (self->dock_area, GTK_WIDGET (slot->panel));
}

/* Makes one of the default docks ahead of its use. FALSE if there is none left to make. */
gboolean
lw_window_make_next_default (LwWindow *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    if (get_slot (self, i)->is_default && get_slot (self, i)->panel == NULL)
      return lw_window_get_panel (self, get_slot (self, i)->id) != NULL;
  return FALSE;
}

static void
fit_bottom_right (LwWindow *self)
{
  if (!self->is_arranged)
    lw_dock_area_set_share (self->dock_area, LW_DOCK_BOTTOM_RIGHT,
                            self->has_kernel ? LW_DOCK_RIGHT_SHARE
                                             : self->host_layout->bottom_right_share);
}

static LwPanelSlot *
get_front (LwWindow *self, gboolean of_kernel)
{
  return lw_window_find_slot (self, of_kernel ? self->host_layout->kernel_front
                                              : self->host_layout->host_front);
}

static void
exchange_fronts (LwWindow *self)
{
  LwPanelSlot *coming = get_front (self, self->has_kernel);
  LwPanelSlot *going = get_front (self, !self->has_kernel);

  if (!self->is_arranged && lw_window_has_open (self, coming) && is_in_front (self, going) &&
      lw_panel_is_empty (going->panel))
    lw_dock_area_present (self->dock_area, GTK_WIDGET (coming->panel));
}

static void
note_fronts (LwWindow *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = get_slot (self, i);

      slot->was_in_front =
          is_in_front (self, slot) &&
          lw_dock_area_get_place (self->dock_area, GTK_WIDGET (slot->panel)) == slot->kind->place;
    }
}

/* Docks leave before others come, so that the first to come is in front. */
static void
place_docks (LwWindow *self)
{
  if (!self->has_kernel)
    note_fronts (self);
  for (guint i = 0; i < self->slots->len; i++)
    if (get_slot (self, i)->is_automatic && !self->has_kernel)
      close_slot (self, get_slot (self, i));

  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = get_slot (self, i);

      if (slot->is_automatic && self->has_kernel)
        lw_window_open_slot (self, slot);
      else if (slot->host_place != slot->kind->place && !is_for_kernels (slot) &&
               !self->is_arranged && lw_window_has_open (self, slot))
        lw_dock_area_set_place (self->dock_area, GTK_WIDGET (slot->panel),
                                get_default_place (self, slot));
      else
        continue;

      if (self->has_kernel && slot->was_in_front)
        lw_dock_area_present (self->dock_area, GTK_WIDGET (slot->panel));
    }
  fit_bottom_right (self);
}

static void
set_arranged (LwWindow *self, gboolean is_arranged)
{
  self->is_arranged = is_arranged;
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = get_slot (self, i);

      slot->is_automatic = !is_arranged && is_for_kernels (slot);
      slot->was_in_front = FALSE;
    }
}

/* All in one go, since the dock area drops a group that stays empty. */
static void
open_defaults (LwWindow *self)
{
  self->has_layout = TRUE;
  set_arranged (self, FALSE);
  lw_dock_area_reset (self->dock_area);
  for (guint i = 0; i < self->slots->len; i++)
    if (is_open_by_default (self, get_slot (self, i)))
      lw_window_open_slot (self, get_slot (self, i));
  fit_bottom_right (self);
  lw_dock_area_present (self->dock_area, GTK_WIDGET (get_front (self, self->has_kernel)->panel));
}

/* The start page comes up without the docks. */
void
lw_window_ensure_layout (LwWindow *self)
{
  if (!self->has_layout)
    open_defaults (self);
}

void
lw_window_reset_layout (LwWindow *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    close_slot (self, get_slot (self, i));
  open_defaults (self);
}

static void
set_has_kernel (LwWindow *self, gboolean has_kernel)
{
  if (has_kernel == self->has_kernel)
    return;
  self->has_kernel = has_kernel;
  if (!self->has_layout)
    return;
  place_docks (self);
  exchange_fronts (self);
}

static gboolean
is_in_kernel (LwInferior *inferior)
{
  const LwView *view = lw_inferior_get_shown_view (inferior);
  const LwStop *stop = lw_inferior_get_stop (inferior);

  if (view != NULL)
    return view->context.focus.on_device || (stop != NULL && stop->reason == LW_STOP_EXCEPTION);
  return lw_inferior_get_state (inferior) == LW_STATE_RUNNING &&
         lw_inferior_get_target (inferior) != NULL &&
         !lw_target_has_host (lw_inferior_get_target (inferior));
}

/* Between the two the layout stays: while the program runs, and on the host beside a kernel. */
static gboolean
has_no_kernel (LwInferior *inferior)
{
  const LwView *view = lw_inferior_get_shown_view (inferior);
  LwState state = lw_inferior_get_state (inferior);

  if (view != NULL)
    return !is_in_kernel (inferior) && view->kernels->len == 0;
  return state != LW_STATE_RUNNING && state != LW_STATE_STOPPED;
}

static gboolean
leave_kernel (gpointer data)
{
  LwWindow *self = data;

  self->host_source = 0;
  if (has_no_kernel (lw_window_get_inferior (self)))
    set_has_kernel (self, FALSE);
  return G_SOURCE_REMOVE;
}

/* A restart passes through the idle state, so leaving waits for the end of the command. */
static void
on_session_changed (LwWindow *self)
{
  if (is_in_kernel (lw_window_get_inferior (self)))
    set_has_kernel (self, TRUE);
  else if (self->has_kernel && self->host_source == 0)
    self->host_source = g_idle_add_full (G_PRIORITY_HIGH, leave_kernel, self, NULL);
}

static void
on_arranged (LwWindow *self)
{
  self->is_arranged = TRUE;
  for (guint i = 0; i < self->slots->len; i++)
    get_slot (self, i)->is_automatic &= !lw_window_has_open (self, get_slot (self, i));
}

/* A dock that the user closes stays closed, unless it is a kernel's and there is none. */
static gboolean
on_close_request (LwWindow *self, GtkWidget *page)
{
  for (guint i = 0; i < self->slots->len; i++)
    if (GTK_WIDGET (get_slot (self, i)->panel) == page)
      get_slot (self, i)->is_automatic =
          get_default_place (self, get_slot (self, i)) == LW_DOCK_NO_PLACE;
  return FALSE;
}

void
lw_window_follow_kernels (LwWindow *self)
{
  g_signal_connect_object (self->session, "changed", G_CALLBACK (on_session_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->session, "invalidated", G_CALLBACK (on_session_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->dock_area, "arranged", G_CALLBACK (on_arranged), self);
  g_signal_connect_swapped (self->dock_area, "close-request", G_CALLBACK (on_close_request), self);
}

JsonNode *
lw_window_export_layout (LwWindow *self)
{
  lw_window_ensure_layout (self);
  return lw_dock_area_save (self->dock_area);
}

JsonNode *
lw_window_save_layout (LwWindow *self)
{
  JsonNode *layout = lw_window_export_layout (self);
  JsonObject *automatic = json_object_new ();

  for (guint i = 0; i < self->slots->len; i++)
    if (is_for_kernels (get_slot (self, i)))
      json_object_set_boolean_member (automatic, get_slot (self, i)->id,
                                      get_slot (self, i)->is_automatic);
  json_object_set_boolean_member (json_node_get_object (layout), "arranged", self->is_arranged);
  json_object_set_object_member (json_node_get_object (layout), "automatic", automatic);
  return layout;
}

static void
open_page (const char *id, gpointer data)
{
  LwWindow *self = data;
  LwPanelSlot *slot = lw_window_find_slot (self, id);
  g_autofree char *path = g_filename_from_uri (id, NULL, NULL);

  if (slot != NULL)
    lw_window_open_slot (self, slot);
  else if (path != NULL && lw_file_test (path, G_FILE_TEST_IS_REGULAR))
    lw_documents_open (self->documents, path, 0);
}

gboolean
lw_window_import_layout (LwWindow *self, JsonNode *layout)
{
  lw_window_ensure_layout (self);
  if (!lw_dock_area_load (self->dock_area, layout, open_page, self))
    return FALSE;
  set_arranged (self, TRUE);
  return TRUE;
}

static gboolean
is_default_for_kernels (LwWindow *self)
{
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = get_slot (self, i);

      if (slot->is_default &&
          (!lw_window_has_open (self, slot) ||
           lw_dock_area_get_place (self->dock_area, GTK_WIDGET (slot->panel)) != slot->kind->place))
        return FALSE;
    }
  return lw_dock_area_has_default_splits (self->dock_area);
}

/* Of a layout that does not say whether it was arranged, only the look can tell. */
gboolean
lw_window_load_layout (LwWindow *self, JsonNode *layout)
{
  JsonObject *object = lw_json_node_get_object (layout);
  JsonObject *automatic = lw_member_get_object (object, "automatic");

  if (!lw_window_import_layout (self, layout))
    return FALSE;

  set_arranged (self, lw_member_get_boolean (object, "arranged", !is_default_for_kernels (self)));
  for (guint i = 0; i < self->slots->len; i++)
    {
      LwPanelSlot *slot = get_slot (self, i);

      slot->is_automatic =
          is_for_kernels (slot) && lw_member_get_boolean (automatic, slot->id, slot->is_automatic);
    }
  place_docks (self);
  return TRUE;
}
