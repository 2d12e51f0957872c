#include "panels/info/lw-focus-picker.h"

#include <glib/gi18n.h>

#include "core/info/lw-focus-choice.h"
#include "core/run/lw-runner.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"

/* For "diverge   block (0,0,0)   thread (10,0,0)   lane 10". */
#define MIN_BUTTON_CHARS 52
#define MAX_KERNEL_CHARS 60
#define KERNELS_ON_SCREEN 6

struct _LwFocusPicker
{
  GtkPopover parent_instance;

  LwFocusChoice *choice;
  LwView *view;           /* that the form was filled from */
  const LwKernel *kernel; /* of that view; NULL while the form is being filled */
  gboolean is_chosen;     /* the user has pressed Enter, and the answer is on its way */
  gboolean is_filling;    /* an entry is being made to follow another */
  GError *index_error;

  GtkWidget *form;
  GtkScrolledWindow *kernels;
  GtkEditable *block;
  GtkEditable *thread;
  GtkEditable *index;
  GtkLabel *block_range;
  GtkLabel *thread_range;
  GtkLabel *index_range;
  GtkLabel *residents;
  GtkLabel *error_label;
  GtkWidget *host_button;
  GtkWidget *run_button;
  GtkWidget *set_button;
};

G_DEFINE_FINAL_TYPE (LwFocusPicker, lw_focus_picker, GTK_TYPE_POPOVER)

static void
show_choice (LwFocusPicker *self)
{
  const char *error_text = lw_focus_choice_get_error (self->choice);
  const char *residents = lw_focus_choice_get_resident_text (self->choice);
  const LwFocus *focus = lw_focus_choice_get_focus (self->choice);

  if (self->view == NULL)
    return;
  if (self->view->gpu_error != NULL)
    error_text = self->view->gpu_error;
  else if (self->view->kernels->len == 0)
    error_text = _ ("No kernel is running. Set a breakpoint in one, and continue.");
  else if (self->index_error != NULL)
    error_text = self->index_error->message;

  gtk_label_set_text (self->residents, residents != NULL ? residents : "");
  gtk_label_set_text (self->error_label, error_text != NULL ? error_text : "");
  gtk_widget_set_sensitive (self->set_button, error_text == NULL);
  if (lw_model_is_current (self->choice))
    {
      gboolean can_run =
          self->index_error == NULL && lw_focus_choice_get_upcoming (self->choice) != NULL;

      gtk_widget_set_visible (self->run_button, can_run);
      gtk_widget_set_visible (self->set_button, !can_run);
    }

  if (self->is_chosen && focus != NULL && error_text == NULL)
    {
      lw_inferior_set_focus (lw_model_get_inferior (self->choice), focus);
      gtk_popover_popdown (GTK_POPOVER (self));
    }
  if (lw_model_is_current (self->choice))
    self->is_chosen = FALSE;
}

static void
set_range (GtkLabel *label, LwDim3 size)
{
  g_autofree char *text = lw_describe_range (size);

  gtk_label_set_text (label, text);
}

static void
set_coordinates (GtkEditable *entry, LwDim3 index)
{
  g_autofree char *text = g_strdup_printf ("%u,%u,%u", index.x, index.y, index.z);

  gtk_editable_set_text (entry, text);
}

static LwDim3
get_last (LwDim3 size)
{
  return lw_dim3_unflatten (lw_dim3_volume (size) - 1, size);
}

static void
show_ranges (LwFocusPicker *self)
{
  const LwKernel *kernel = self->kernel;
  g_autofree char *last =
      lw_kernel_spell_index (kernel, get_last (kernel->grid_dim), get_last (kernel->block_dim));
  g_autofree char *range = last != NULL ? g_strdup_printf (_ ("%s to %s"), "0", last) : NULL;

  set_range (self->block_range, kernel->grid_dim);
  set_range (self->thread_range, kernel->block_dim);
  gtk_label_set_text (self->index_range, range != NULL ? range : "");
}

static void
check_choice (LwFocusPicker *self)
{
  self->is_chosen = FALSE;
  lw_focus_choice_set (self->choice, self->kernel->id, gtk_editable_get_text (self->block),
                       gtk_editable_get_text (self->thread));
}

static void
on_edited (LwFocusPicker *self)
{
  g_autofree char *index = NULL;
  LwDim3 block;
  LwDim3 thread;

  if (self->kernel == NULL || self->is_filling)
    return;

  if (lw_dim3_parse (gtk_editable_get_text (self->block), &block, NULL) &&
      lw_dim3_parse (gtk_editable_get_text (self->thread), &thread, NULL))
    index = lw_kernel_spell_index (self->kernel, block, thread);
  self->is_filling = TRUE;
  gtk_editable_set_text (self->index, index != NULL ? index : "");
  self->is_filling = FALSE;

  g_clear_error (&self->index_error);
  show_ranges (self);
  check_choice (self);
}

static void
on_index_edited (LwFocusPicker *self)
{
  LwFocus focus;

  if (self->kernel == NULL || self->is_filling)
    return;

  g_clear_error (&self->index_error);
  if (lw_kernel_parse_index (self->kernel, gtk_editable_get_text (self->index), &focus,
                             &self->index_error))
    {
      self->is_filling = TRUE;
      set_coordinates (self->block, focus.block);
      set_coordinates (self->thread, focus.thread);
      self->is_filling = FALSE;
    }
  check_choice (self);
}

static void
choose (LwFocusPicker *self)
{
  self->is_chosen = TRUE;
  show_choice (self);
}

static void
run_to_thread (LwFocusPicker *self)
{
  const LwFocus *thread = lw_focus_choice_get_upcoming (self->choice);

  if (thread == NULL)
    return;
  lw_runner_run_to_thread (lw_inferior_get_runner (lw_model_get_inferior (self->choice)), thread);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
choose_host (LwFocusPicker *self)
{
  lw_inferior_focus_host (lw_model_get_inferior (self->choice));
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_kernel_toggled (GtkCheckButton *button, LwFocusPicker *self)
{
  if (self->kernel == NULL || !gtk_check_button_get_active (button))
    return;
  self->kernel = g_object_get_data (G_OBJECT (button), "lw-kernel");
  on_edited (self);
}

static GtkWidget *
new_kernel_button (LwFocusPicker *self, LwKernel *kernel, const char *label, GtkWidget *group)
{
  GtkWidget *button = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", label, "group", group, NULL);

  g_object_set_data (G_OBJECT (button), "lw-kernel", kernel);
  g_signal_connect (button, "toggled", G_CALLBACK (on_kernel_toggled), self);
  return button;
}

/* Not a drop-down: in GTK 4.8, a popover that has had another open misses the next click. */
static void
list_kernels (LwFocusPicker *self, const LwKernel *chosen)
{
  const LwView *view = self->view;
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (guint i = 0; i < view->kernels->len; i++)
    {
      LwKernel *kernel = g_ptr_array_index (view->kernels, i);
      g_autofree char *name = g_utf8_substring (
          kernel->name, 0, MIN (g_utf8_strlen (kernel->name, -1), MAX_KERNEL_CHARS));
      g_autofree char *label =
          view->devices->len > 1
              ? g_strdup_printf (_ ("%d: %s on device %d"), kernel->id, name, kernel->device)
              : g_strdup_printf ("%d: %s", kernel->id, name);
      GtkWidget *button =
          view->kernels->len == 1
              ? g_object_new (GTK_TYPE_LABEL, "label", label, "xalign", 0.0, NULL)
              : new_kernel_button (self, kernel, label, gtk_widget_get_first_child (list));

      if (kernel == chosen && GTK_IS_CHECK_BUTTON (button))
        gtk_check_button_set_active (GTK_CHECK_BUTTON (button), TRUE);
      gtk_box_append (GTK_BOX (list), button);
    }

  g_object_set (self->kernels, "child", list, "vscrollbar-policy",
                view->kernels->len > KERNELS_ON_SCREEN ? GTK_POLICY_ALWAYS : GTK_POLICY_NEVER,
                NULL);
}

static void
fill (LwFocusPicker *self, LwView *view)
{
  const LwKernel *kernel = view->kernel == NULL && view->kernels->len > 0
                               ? g_ptr_array_index (view->kernels, 0)
                               : view->kernel;

  self->view = lw_view_ref (view);
  list_kernels (self, kernel);
  set_coordinates (self->block, view->context.focus.block);
  set_coordinates (self->thread, view->context.focus.thread);
  self->kernel = kernel;

  gtk_widget_set_visible (self->form, view->kernels->len > 0);
  gtk_widget_set_visible (self->host_button,
                          lw_inferior_is_live (lw_model_get_inferior (self->choice)));
  on_edited (self);
  show_choice (self);
}

static void
lw_focus_picker_show (GtkWidget *widget)
{
  LwFocusPicker *self = LW_FOCUS_PICKER (widget);
  LwView *view = lw_inferior_get_view (lw_model_get_inferior (self->choice));

  if (view == NULL)
    return;

  fill (self, view);
  if (view->kernels->len > 0)
    lw_model_hold (self->choice);
  GTK_WIDGET_CLASS (lw_focus_picker_parent_class)->show (widget);
  gtk_widget_grab_focus (view->kernels->len > 0 ? GTK_WIDGET (self->block) : self->host_button);
}

static void
let_go (LwFocusPicker *self)
{
  g_autoptr (LwView) view = g_steal_pointer (&self->view);

  self->kernel = NULL;
  g_clear_error (&self->index_error);
  if (view != NULL && view->kernels->len > 0)
    lw_model_release (self->choice);
}

static void
lw_focus_picker_hide (GtkWidget *widget)
{
  let_go (LW_FOCUS_PICKER (widget));
  GTK_WIDGET_CLASS (lw_focus_picker_parent_class)->hide (widget);
}

/* The button only grows, so that the tools beside it stay under the pointer. */
static void
update_button (GtkMenuButton *button, LwSession *session)
{
  const LwView *view = lw_session_get_shown_view (session);
  GtkInscription *label = GTK_INSCRIPTION (gtk_menu_button_get_child (button));
  g_autofree char *text = view != NULL ? lw_describe_focus (view) : g_strdup ("");

  gtk_inscription_set_text (label, text);
  gtk_inscription_set_nat_chars (
      label, MAX (gtk_inscription_get_nat_chars (label), (guint) g_utf8_strlen (text, -1) + 1));
  gtk_widget_set_sensitive (GTK_WIDGET (button), view != NULL && !view->is_recorded);
  if (view != LW_FOCUS_PICKER (gtk_menu_button_get_popover (button))->view)
    gtk_menu_button_popdown (button);
}

/* A GtkMenuButton that names the focus thread, and opens a picker. */
GtkWidget *
lw_focus_button_new (LwSession *session)
{
  LwFocusPicker *picker = g_object_new (LW_TYPE_FOCUS_PICKER, NULL);
  GtkWidget *label = lw_cell_new ();
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, "popover",
                    picker, "hexpand", FALSE, "focus-on-click", FALSE, "tooltip-text",
                    _ ("Choose the thread that every dock shows"), NULL);

  picker->choice = lw_focus_choice_new (lw_session_get_inferior (session));
  lw_session_bind_model (session, picker->choice);
  g_signal_connect_object (picker->choice, "changed", G_CALLBACK (show_choice), picker,
                           G_CONNECT_SWAPPED);

  g_object_set (label, "min-chars", 8, "nat-chars", MIN_BUTTON_CHARS, NULL);
  gtk_widget_add_css_class (label, "code");
  lw_widget_set_label (button, _ ("Focus Picker"));
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (update_button), button,
                           G_CONNECT_SWAPPED);
  update_button (GTK_MENU_BUTTON (button), session);
  return button;
}

static void
lw_focus_picker_dispose (GObject *object)
{
  let_go (LW_FOCUS_PICKER (object));
  g_clear_object (&LW_FOCUS_PICKER (object)->choice);

  G_OBJECT_CLASS (lw_focus_picker_parent_class)->dispose (object);
}

static void
lw_focus_picker_class_init (LwFocusPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_focus_picker_dispose;
  widget_class->show = lw_focus_picker_show;
  widget_class->hide = lw_focus_picker_hide;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/panels/info/lw-focus-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, form);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, kernels);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, block);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, thread);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, index);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, block_range);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, thread_range);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, index_range);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, residents);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, error_label);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, host_button);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, run_button);
  gtk_widget_class_bind_template_child (widget_class, LwFocusPicker, set_button);
  gtk_widget_class_bind_template_callback (widget_class, run_to_thread);
  gtk_widget_class_bind_template_callback (widget_class, on_edited);
  gtk_widget_class_bind_template_callback (widget_class, on_index_edited);
  gtk_widget_class_bind_template_callback (widget_class, choose);
  gtk_widget_class_bind_template_callback (widget_class, choose_host);
}

static void
lw_focus_picker_init (LwFocusPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lw_widget_set_label (self->kernels, _ ("Focus Kernel"));
  lw_widget_set_label (self->block, _ ("Focus Block"));
  lw_widget_set_label (self->thread, _ ("Focus Thread"));
  lw_widget_set_label (self->index, _ ("Focus Index"));
}
