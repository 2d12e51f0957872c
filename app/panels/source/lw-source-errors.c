#include "panels/source/lw-source-errors.h"

#include "core/base/lw-json-builder.h"
#include "panels/base/lw-widget.h"

struct _LwSourceErrors
{
  GtkBox parent_instance;

  LwBuildErrors *errors;
  LwDocument *document; /* NULL once disposed */
  LwSourceGutter *gutter;
  GtkLabel *message;
  GHashTable *lines; /* as from lw_build_errors_dup_lines() */
  guint update_source;
};

G_DEFINE_FINAL_TYPE (LwSourceErrors, lw_source_errors, GTK_TYPE_BOX)

static void
follow_cursor (LwSourceErrors *self)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->document);
  const LwBuildError *error;
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  error = g_hash_table_lookup (self->lines, GINT_TO_POINTER (gtk_text_iter_get_line (&cursor) + 1));
  gtk_widget_set_visible (GTK_WIDGET (self), error != NULL);
  if (error == NULL)
    return;
  gtk_label_set_text (self->message, error->spot->label);
  lw_widget_toggle_class (self, "only-warnings", !error->is_error);
}

static void
underline (gpointer line, gpointer data, gpointer buffer)
{
  const LwBuildError *error = data;
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_line (buffer, &start, GPOINTER_TO_INT (line) - 1);
  gtk_text_buffer_get_iter_at_line_offset (buffer, &end, GPOINTER_TO_INT (line) - 1, G_MAXINT);
  while (!gtk_text_iter_ends_line (&start) && g_unichar_isspace (gtk_text_iter_get_char (&start)))
    gtk_text_iter_forward_char (&start);
  gtk_text_buffer_apply_tag_by_name (buffer, error->is_error ? "error" : "warning", &start, &end);
}

static gboolean
update (gpointer data)
{
  LwSourceErrors *self = data;
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->document);
  g_autofree char *text = lw_document_dup_text (self->document);
  GtkTextIter start;
  GtkTextIter end;

  self->update_source = 0;
  g_hash_table_unref (self->lines);
  self->lines =
      lw_build_errors_dup_lines (self->errors, lw_document_get_path (self->document), text);

  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (buffer, "error", &start, &end);
  gtk_text_buffer_remove_tag_by_name (buffer, "warning", &start, &end);
  g_hash_table_foreach (self->lines, underline, buffer);
  lw_source_gutter_set_errors (self->gutter, self->lines);
  follow_cursor (self);
  return G_SOURCE_REMOVE;
}

static void
queue_update (LwSourceErrors *self)
{
  if (self->update_source == 0 && !lw_document_is_loading (self->document) &&
      (g_hash_table_size (self->lines) > 0 ||
       lw_build_errors_has_file (self->errors, lw_document_get_path (self->document))))
    self->update_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update, self, NULL);
}

LwSourceErrors *
lw_source_errors_new (LwBuildErrors *errors, LwDocument *document, LwSourceGutter *gutter)
{
  LwSourceErrors *self = g_object_new (LW_TYPE_SOURCE_ERRORS, "visible", FALSE, NULL);
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (document);

  self->errors = g_object_ref (errors);
  self->document = g_object_ref (document);
  self->gutter = g_object_ref (gutter);
  gtk_text_buffer_create_tag (buffer, "error", "underline", PANGO_UNDERLINE_ERROR, "underline-rgba",
                              &LW_ERROR_COLOR, NULL);
  gtk_text_buffer_create_tag (buffer, "warning", "underline", PANGO_UNDERLINE_ERROR,
                              "underline-rgba", &LW_WARNING_COLOR, NULL);

  g_signal_connect_swapped (errors, "changed", G_CALLBACK (queue_update), self);
  g_signal_connect_swapped (document, "status-changed", G_CALLBACK (queue_update), self);
  g_signal_connect_swapped (document, "lines-moved", G_CALLBACK (queue_update), self);
  g_signal_connect_swapped (document, "cursor-moved", G_CALLBACK (follow_cursor), self);
  queue_update (self);
  return self;
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return GPOINTER_TO_INT (a) - GPOINTER_TO_INT (b);
}

void
lw_source_errors_describe (LwSourceErrors *self, JsonBuilder *builder)
{
  g_autoptr (GList) lines = g_list_sort (g_hash_table_get_keys (self->lines), compare_lines);

  json_builder_begin_array (json_builder_set_member_name (builder, "errors"));
  for (GList *line = lines; line != NULL; line = line->next)
    {
      const LwBuildError *error = g_hash_table_lookup (self->lines, line->data);

      json_builder_begin_object (builder);
      lw_json_add_int (builder, "line", GPOINTER_TO_INT (line->data));
      lw_json_add_string (builder, "level", error->is_error ? "error" : "warning");
      lw_json_add_string (builder, "text", error->spot->label);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_source_errors_dispose (GObject *object)
{
  LwSourceErrors *self = LW_SOURCE_ERRORS (object);

  if (self->document != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->document, self);
      g_signal_handlers_disconnect_by_data (self->errors, self);
    }
  g_clear_handle_id (&self->update_source, g_source_remove);
  g_clear_object (&self->document);
  g_clear_object (&self->errors);
  g_clear_object (&self->gutter);
  g_clear_pointer (&self->lines, g_hash_table_unref);

  G_OBJECT_CLASS (lw_source_errors_parent_class)->dispose (object);
}

static void
lw_source_errors_class_init (LwSourceErrorsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_source_errors_dispose;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_STATUS);
}

static void
lw_source_errors_init (LwSourceErrors *self)
{
  self->lines = g_hash_table_new (NULL, NULL);
  self->message = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                                "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 2, "ellipsize",
                                PANGO_ELLIPSIZE_END, "selectable", TRUE, "focusable", FALSE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->message));
  gtk_widget_add_css_class (GTK_WIDGET (self), "build-message");
}
