#include "panels/base/lw-completer.h"

#include <string.h>

#include "core/base/lw-text.h"

#define N_SHOWN 10

#define LW_TYPE_COMPLETER (lw_completer_get_type ())
G_DECLARE_FINAL_TYPE (LwCompleter, lw_completer, LW, COMPLETER, GObject)

struct _LwCompleter
{
  GObject parent_instance;

  GtkEditable *entry; /* weak */
  LwInferior *inferior;
  LwCompletionKind kind;
  char *file;
  int line;

  char *asked; /* the text up to the cursor that the choices are for */
  GStrv choices;
  int chosen; /* -1 before the first */
  GtkWidget *list;
  gboolean is_typing; /* the entry is being changed from here */
};

G_DEFINE_FINAL_TYPE (LwCompleter, lw_completer, G_TYPE_OBJECT)

static char *
dup_typed (LwCompleter *self)
{
  return gtk_editable_get_chars (self->entry, 0, gtk_editable_get_position (self->entry));
}

static void
forget (LwCompleter *self)
{
  if (self->is_typing)
    return;
  g_clear_pointer (&self->choices, g_strfreev);
  g_clear_pointer (&self->list, gtk_widget_unparent);
}

/* Puts @length bytes of @name in the place of the one that was asked about. */
static void
type_name (LwCompleter *self, const char *name, gsize length)
{
  gsize start = 0;
  int position;

  lw_completion_find_start (self->asked, &start);
  position = (int) g_utf8_strlen (self->asked, (gssize) start);
  self->is_typing = TRUE;
  gtk_editable_delete_text (self->entry, position, gtk_editable_get_position (self->entry));
  gtk_editable_insert_text (self->entry, name, (int) length, &position);
  gtk_editable_set_position (self->entry, position);
  self->is_typing = FALSE;
}

static void
show_list (LwCompleter *self)
{
  guint count = g_strv_length (self->choices);
  guint first = (guint) MAX (self->chosen, 0) / N_SHOWN * N_SHOWN;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (guint i = first; i < MIN (first + N_SHOWN + 1, count); i++)
    gtk_box_append (
        GTK_BOX (box),
        g_object_new (GTK_TYPE_LABEL, "label", i < first + N_SHOWN ? self->choices[i] : "…",
                      "xalign", 0.0, "css-classes",
                      (const char *[]){ "code", (int) i == self->chosen ? "chosen" : NULL, NULL },
                      NULL));

  if (self->list == NULL)
    {
      self->list = g_object_new (GTK_TYPE_POPOVER, "autohide", FALSE, "has-arrow", FALSE,
                                 "can-focus", FALSE, "halign", GTK_ALIGN_START, NULL);
      gtk_widget_add_css_class (self->list, "completions");
      gtk_widget_set_parent (self->list, GTK_WIDGET (self->entry));
    }
  gtk_popover_set_child (GTK_POPOVER (self->list), box);
  gtk_popover_popup (GTK_POPOVER (self->list));
}

/* In whole characters. */
static gsize
measure_common_start (char **names)
{
  const char *last = names[g_strv_length (names) - 1];
  gsize length = 0;
  const char *end;

  while (last[length] != '\0' && last[length] == names[0][length])
    length++;
  g_utf8_validate (last, (gssize) length, &end);
  return (gsize) (end - last);
}

/* What Tab does in a cell editor, and in a dialog. */
static void
pass_on (LwCompleter *self)
{
  GtkWidget *entry = GTK_WIDGET (self->entry);

  if (gtk_widget_has_css_class (entry, "cell-editor"))
    g_signal_emit_by_name (entry, "activate");
  else
    g_signal_emit_by_name (gtk_widget_get_root (entry), "move-focus", GTK_DIR_TAB_FORWARD);
}

static void
complete (LwCompleter *self, const LwScope *scope)
{
  g_autofree char *asked = g_strdup (self->asked);
  g_auto (GStrv) choices = lw_complete (
      self->inferior, scope, &(LwCompletionRequest){ self->kind, asked, self->file, self->line });
  g_autofree char *typed = NULL;
  gsize start = 0;

  if (self->entry == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self->entry)) ||
      (scope != NULL && lw_job_is_cancelled (scope->job)) ||
      !g_str_equal (typed = dup_typed (self), asked))
    return;

  lw_completion_find_start (asked, &start);
  if (choices[0] == NULL || g_strv_contains ((const char *const *) choices, asked + start))
    {
      pass_on (self);
      return;
    }

  type_name (self, choices[0], measure_common_start (choices));
  forget (self);
  if (choices[1] == NULL)
    return;
  self->choices = g_steal_pointer (&choices);
  self->chosen = -1;
  show_list (self);
}

static void
complete_at_stop (LwJob *job, gpointer data)
{
  LwCompleter *self = data;
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, self->inferior, job, lw_inferior_get_view (self->inferior));
  complete (self, &scope);
}

static gboolean
on_key (LwCompleter *self, guint key, guint code, GdkModifierType state)
{
  g_autofree char *typed = dup_typed (self);
  int count = self->choices != NULL ? (int) g_strv_length (self->choices) : 0;
  gsize start;

  if (count > 0 && (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab))
    {
      self->chosen =
          (key == GDK_KEY_Tab ? self->chosen + 1 : MAX (self->chosen, 0) + count - 1) % count;
      type_name (self, self->choices[self->chosen], strlen (self->choices[self->chosen]));
      show_list (self);
      return GDK_EVENT_STOP;
    }
  if (count > 0 && key == GDK_KEY_Escape)
    {
      forget (self);
      return GDK_EVENT_STOP;
    }
  if (key != GDK_KEY_Tab || (state & gtk_accelerator_get_default_mod_mask ()) != 0 ||
      gtk_editable_get_selection_bounds (self->entry, NULL, NULL) ||
      !lw_completion_find_start (typed, &start))
    return GDK_EVENT_PROPAGATE;

  lw_text_set (&self->asked, typed);
  if (lw_inferior_get_view (self->inferior) != NULL)
    lw_inferior_start_job (self->inferior, LW_PRIORITY_VISIBLE, complete_at_stop,
                           g_object_ref (self), g_object_unref);
  else
    complete (self, NULL);
  return GDK_EVENT_STOP;
}

void
lw_entry_add_completion (
    gpointer entry, LwInferior *inferior, LwCompletionKind kind, const char *file, int line)
{
  static const char *const ends[] = { "changed", "notify::cursor-position", "unmap" };
  LwCompleter *self = g_object_new (LW_TYPE_COMPLETER, NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *focus = gtk_event_controller_focus_new ();

  g_set_weak_pointer (&self->entry, entry);
  self->inferior = g_object_ref (inferior);
  self->kind = kind;
  self->file = g_strdup (file);
  self->line = line;
  g_object_set_data_full (entry, "lw-completer", self, g_object_unref);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_key), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "leave", G_CALLBACK (forget), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (entry, keys);
  gtk_widget_add_controller (entry, focus);
  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    g_signal_connect_object (entry, ends[i], G_CALLBACK (forget), self, G_CONNECT_SWAPPED);
}

static void
lw_completer_finalize (GObject *object)
{
  LwCompleter *self = LW_COMPLETER (object);

  g_clear_weak_pointer (&self->entry);
  g_object_unref (self->inferior);
  g_strfreev (self->choices);
  g_free (self->file);
  g_free (self->asked);

  G_OBJECT_CLASS (lw_completer_parent_class)->finalize (object);
}

static void
lw_completer_class_init (LwCompleterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_completer_finalize;
}

static void
lw_completer_init (LwCompleter *self)
{
}
