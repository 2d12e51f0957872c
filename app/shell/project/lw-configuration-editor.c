#include "shell/project/lw-configuration-editor.h"

#include <glib/gi18n.h>

#include "shell/project/lw-form.h"

#define PAIRS_HEIGHT 54

struct _LwConfigurationEditor
{
  AdwBin parent_instance;

  GtkWidget *editors[LW_N_FIELDS]; /* in the order of lw_fields */
};

G_DEFINE_FINAL_TYPE (LwConfigurationEditor, lw_configuration_editor, ADW_TYPE_BIN)

static const struct
{
  const char *key;
  GtkFileChooserAction action;
  const char *title;
} paths[] = {
  { "program", GTK_FILE_CHOOSER_ACTION_OPEN, N_ ("Choose the Program") },
  { "folder", GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, N_ ("Choose the Working Folder") },
  { "environment_file", GTK_FILE_CHOOSER_ACTION_OPEN, N_ ("Choose the Environment File") },
  { "debugger", GTK_FILE_CHOOSER_ACTION_OPEN, N_ ("Choose the Debugger") },
};

static char *
dup_text (GtkWidget *editor)
{
  char *text;

  if (GTK_IS_CHECK_BUTTON (editor))
    return g_strdup (gtk_check_button_get_active (GTK_CHECK_BUTTON (editor)) ? "on" : "");
  g_object_get (GTK_IS_TEXT_VIEW (editor)
                    ? (gpointer) gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor))
                    : editor,
                "text", &text, NULL);
  return text;
}

static void
set_text (GtkWidget *editor, const char *text)
{
  if (GTK_IS_CHECK_BUTTON (editor))
    gtk_check_button_set_active (GTK_CHECK_BUTTON (editor), *text != '\0');
  else if (GTK_IS_TEXT_VIEW (editor))
    gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor)), text, -1);
  else
    gtk_editable_set_text (GTK_EDITABLE (editor), text);
}

/* With NULL, the fields are empty and cannot be edited. */
void
lw_configuration_editor_show (LwConfigurationEditor *self, JsonObject *configuration)
{
  gtk_widget_set_sensitive (GTK_WIDGET (self), configuration != NULL);
  for (guint i = 0; i < LW_N_FIELDS; i++)
    {
      g_autofree char *text = lw_field_format (&lw_fields[i], configuration);

      set_text (self->editors[i], text);
    }
}

/* The field that is at fault gets the keyboard. */
gboolean
lw_configuration_editor_store (LwConfigurationEditor *self,
                               JsonObject *configuration,
                               GError **error)
{
  for (guint i = 0; i < LW_N_FIELDS; i++)
    {
      g_autofree char *text = dup_text (self->editors[i]);

      if (!lw_field_parse (&lw_fields[i], configuration, text, error))
        {
          gtk_widget_grab_focus (self->editors[i]);
          return FALSE;
        }
    }
  return TRUE;
}

GtkEditable *
lw_configuration_editor_get_name (LwConfigurationEditor *self)
{
  return GTK_EDITABLE (self->editors[0]);
}

static gboolean
is_empty (GBinding *binding, const GValue *text, GValue *result, gpointer data)
{
  g_value_set_boolean (result, *g_value_get_string (text) == '\0');
  return TRUE;
}

/* A text view has no placeholder of its own. */
static GtkWidget *
add_pairs (GtkWidget *grid, int row, const LwField *field)
{
  GtkWidget *view = g_object_new (GTK_TYPE_TEXT_VIEW, "accepts-tab", FALSE, "left-margin", 8,
                                  "top-margin", 5, "wrap-mode", GTK_WRAP_CHAR, NULL);
  GtkWidget *hint =
      g_object_new (GTK_TYPE_LABEL, "label", _ (field->hint), "halign", GTK_ALIGN_START, "valign",
                    GTK_ALIGN_START, "margin-start", 9, "margin-top", 5, "can-target", FALSE,
                    "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, "min-content-height",
                                      PAIRS_HEIGHT, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  GtkWidget *overlay =
      g_object_new (GTK_TYPE_OVERLAY, "child", scroller, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  gtk_widget_add_css_class (hint, "dim-label");
  gtk_widget_add_css_class (overlay, "pairs");
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), hint);
  g_object_bind_property_full (gtk_text_view_get_buffer (GTK_TEXT_VIEW (view)), "text", hint,
                               "visible", G_BINDING_SYNC_CREATE, is_empty, NULL, NULL, NULL);
  lw_form_add_row (grid, row, _ (field->label), view, overlay);
  return view;
}

static GtkWidget *
add_field (GtkWidget *grid, int row, const LwField *field, const char *base)
{
  GtkWidget *editor;
  GtkWidget *frame;

  if (field->type == LW_FIELD_PAIRS)
    return add_pairs (grid, row, field);
  if (field->type == LW_FIELD_FLAG)
    {
      editor = gtk_check_button_new_with_mnemonic (_ (field->label));
      gtk_grid_attach (GTK_GRID (grid), editor, 1, row, 1, 1);
      return editor;
    }

  frame = editor =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text",
                    field->hint != NULL ? _ (field->hint) : NULL, "activates-default", TRUE, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    if (g_str_equal (field->key, paths[i].key))
      frame = lw_form_wrap_path (editor, paths[i].action, base, _ (paths[i].title));
  lw_form_add_row (grid, row, _ (field->label), editor, frame);
  return editor;
}

/* @base is the folder that relative paths start at. */
LwConfigurationEditor *
lw_configuration_editor_new (const char *base)
{
  GtkWidget *grid = lw_form_new_grid ();
  LwConfigurationEditor *self = g_object_new (LW_TYPE_CONFIGURATION_EDITOR, "child", grid, NULL);

  for (int i = 0; i < LW_N_FIELDS; i++)
    self->editors[i] = add_field (grid, i, &lw_fields[i], base);
  return self;
}

static void
lw_configuration_editor_class_init (LwConfigurationEditorClass *klass)
{
}

static void
lw_configuration_editor_init (LwConfigurationEditor *self)
{
}
