#include "panels/low-level/lw-disassembly-panel.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/low-level/lw-disassembly.h"
#include "panels/base/lw-locatable.h"
#include "panels/source/lw-source-style.h"

#define CODE_WIDTH 44
#define SCROLL_ATTEMPTS 30

struct _LwDisassemblyPanel
{
  LwPanel parent_instance;

  LwDisassembly *model;
  GtkEditable *place;
  GtkLabel *function;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkWidget *gutter;
  GArray *listing; /* what the buffer holds, a line for a line; or NULL */
  GArray *noted;   /* of int: the lines that end in a note */
  guint scroll_attempts;
  guint scroll_callback;
};

static gboolean
locate (LwLocatable *self, const char *name, graphene_rect_t *bounds)
{
  return lw_locate_in_text (GTK_WIDGET (self), LW_DISASSEMBLY_PANEL (self)->view, name, bounds);
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (LwDisassemblyPanel,
                               lw_disassembly_panel,
                               LW_TYPE_PANEL,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

static const LwListingLine *
get_line (LwDisassemblyPanel *self, int index)
{
  return self->listing != NULL && index >= 0 && (guint) index < self->listing->len
             ? &g_array_index (self->listing, LwListingLine, index)
             : NULL;
}

static const char *
get_marker (const LwCodeMarks *marks, const LwListingLine *line)
{
  if (line == NULL || line->is_source)
    return "";
  if (marks->fault != 0 && line->address == marks->fault)
    return "<span color='#e5484d'>✖</span>";
  if (line->address == marks->current)
    return "<span color='#f2b828'>▶</span>";
  return lw_code_marks_get_lanes (marks, line) != 0 ? "▷" : "";
}

static void
query_marker (LwDisassemblyPanel *self, GtkSourceGutterLines *lines, guint index)
{
  gtk_source_gutter_renderer_text_set_markup (
      GTK_SOURCE_GUTTER_RENDERER_TEXT (self->gutter),
      get_marker (lw_disassembly_get_marks (self->model), get_line (self, (int) index)), -1);
}

static void
tag_line (LwDisassemblyPanel *self, const char *tag, int index)
{
  GtkTextIter start;
  GtkTextIter end;

  if (index < 0)
    return;
  gtk_text_buffer_get_iter_at_line (self->buffer, &start, index);
  gtk_text_buffer_get_iter_at_line (self->buffer, &end, index + 1);
  gtk_text_buffer_apply_tag_by_name (self->buffer, tag, &start, &end);
}

static void
append_line (GString *text, const LwListingLine *line)
{
  g_autofree char *location = line->is_source ? lw_text_location (line->file, line->line) : NULL;
  gsize start = text->len;

  if (line->is_source)
    g_string_append_printf (text, "// %s  %s", location, line->text);
  else
    g_string_append_printf (text, "0x%012" G_GINT64_MODIFIER "x  %-*s", line->address, CODE_WIDTH,
                            line->text);
  g_strdelimit (text->str + start, "\r\n", ' ');
  g_string_append_c (text, '\n');
}

static void
show_listing (LwDisassemblyPanel *self, GArray *listing)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_clear_pointer (&self->listing, g_array_unref);
  self->listing = listing != NULL ? g_array_ref (listing) : NULL;
  g_array_set_size (self->noted, 0);
  for (int i = 0; get_line (self, i) != NULL; i++)
    append_line (text, get_line (self, i));
  g_string_replace (text, "\u2029", " ", 0);
  gtk_text_buffer_set_text (self->buffer, text->str, (int) text->len);
}

static void
clear_marks (LwDisassemblyPanel *self)
{
  GtkTextTag *note =
      gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (self->buffer), "note");
  GtkTextIter start;
  GtkTextIter end;

  for (guint i = 0; i < self->noted->len; i++)
    {
      gtk_text_buffer_get_iter_at_line (self->buffer, &start, g_array_index (self->noted, int, i));
      end = start;
      gtk_text_iter_forward_to_tag_toggle (&start, note);
      gtk_text_iter_forward_to_line_end (&end);
      gtk_text_buffer_delete (self->buffer, &start, &end);
    }
  g_array_set_size (self->noted, 0);

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, "current", &start, &end);
  gtk_text_buffer_remove_tag_by_name (self->buffer, "fault", &start, &end);
}

static void
show_marks (LwDisassemblyPanel *self, const LwCodeMarks *marks)
{
  for (int i = 0; get_line (self, i) != NULL; i++)
    {
      g_autofree char *note = lw_code_marks_dup_note (marks, get_line (self, i));
      g_autofree char *text = note != NULL ? g_strconcat (" // ", note, NULL) : NULL;
      GtkTextIter end;

      if (note == NULL)
        continue;
      gtk_text_buffer_get_iter_at_line (self->buffer, &end, i);
      gtk_text_iter_forward_to_line_end (&end);
      gtk_text_buffer_insert_with_tags_by_name (self->buffer, &end, text, -1, "note", NULL);
      g_array_append_val (self->noted, i);
    }

  tag_line (self, "current", lw_listing_find (self->listing, marks->current));
  if (marks->fault != 0)
    tag_line (self, "fault", lw_listing_find (self->listing, marks->fault));
  gtk_widget_queue_draw (self->gutter);
}

static gboolean
is_in_sight (LwDisassemblyPanel *self, GtkTextMark *mark)
{
  GdkRectangle visible;
  GtkTextIter first;
  GtkTextIter last;
  GtkTextIter iter;

  gtk_text_view_get_visible_rect (self->view, &visible);
  gtk_text_view_get_line_at_y (self->view, &first, visible.y, NULL);
  gtk_text_view_get_line_at_y (self->view, &last, visible.y + visible.height, NULL);
  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, mark);
  return gtk_text_iter_compare (&first, &iter) <= 0 && gtk_text_iter_compare (&iter, &last) < 0;
}

/* A view cannot scroll past the lines that it has laid out, which takes it some frames. */
static gboolean
scroll_to_cursor (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  LwDisassemblyPanel *self = LW_DISASSEMBLY_PANEL (widget);
  GtkTextMark *cursor = gtk_text_buffer_get_insert (self->buffer);

  if (self->scroll_attempts-- == 0 ||
      (self->scroll_attempts < SCROLL_ATTEMPTS - 2 && is_in_sight (self, cursor)))
    {
      self->scroll_callback = 0;
      return G_SOURCE_REMOVE;
    }
  if (!is_in_sight (self, cursor))
    gtk_text_view_scroll_to_mark (self->view, cursor, 0, TRUE, 1, 0.4);
  return G_SOURCE_CONTINUE;
}

static void
go_to_line (LwDisassemblyPanel *self, int index)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (self->buffer, &iter, MAX (index, 0));
  gtk_text_buffer_place_cursor (self->buffer, &iter);
  self->scroll_attempts = SCROLL_ATTEMPTS;
  if (self->scroll_callback == 0)
    self->scroll_callback =
        gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_cursor, NULL, NULL);
}

static void
on_changed (LwDisassemblyPanel *self)
{
  GArray *listing = lw_disassembly_get_listing (self->model);
  const LwCodeMarks *marks = lw_disassembly_get_marks (self->model);
  const LwView *view = lw_session_get_view (lw_panel_get_session (self));
  const char *place = lw_disassembly_get_place (self->model);

  if (listing == self->listing)
    clear_marks (self);
  else
    show_listing (self, listing);
  gtk_label_set_text (self->function, listing != NULL && view != NULL && place == NULL
                                          ? view->frame->function
                                          : NULL);
  if (listing != NULL || place != NULL)
    gtk_editable_set_text (self->place, place != NULL ? place : "");
  if (listing == NULL)
    return;

  show_marks (self, marks);
  go_to_line (self, lw_listing_find (listing, marks->anchor));
}

static void
on_place_entered (LwDisassemblyPanel *self)
{
  lw_model_take_expression (self->model, gtk_editable_get_text (self->place), NULL);
}

static void
go_to_source (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  LwDisassemblyPanel *self = data;
  const LwListingLine *line;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &iter, gtk_text_buffer_get_insert (self->buffer));
  line = get_line (self, gtk_text_iter_get_line (&iter));
  if (line != NULL && line->file != NULL)
    lw_session_reveal (lw_panel_get_session (self), line->file, line->line);
  else
    lw_session_report_problem (lw_panel_get_session (self), _ ("This code has no source line."));
}

static GtkWidget *
create_toolbar (LwDisassemblyPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->place = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Function or address"),
                              "width-chars", 22, NULL);
  self->function = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0, "ellipsize",
                                 PANGO_ELLIPSIZE_END, NULL);
  lw_widget_set_label (self->place, _ ("Code to disassemble"));
  gtk_widget_add_css_class (GTK_WIDGET (self->function), "code");
  g_signal_connect_swapped (self->place, "activate", G_CALLBACK (on_place_entered), self);

  gtk_box_append (toolbar, GTK_WIDGET (self->place));
  gtk_box_append (toolbar, GTK_WIDGET (self->function));
  gtk_box_append (toolbar,
                  g_object_new (GTK_TYPE_BUTTON, "label", _ ("Step Instruction"), "action-name",
                                "win.step-instruction", "focus-on-click", FALSE, NULL));
  return GTK_WIDGET (toolbar);
}

static GtkWidget *
create_view (LwDisassemblyPanel *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("_Go to Source"), "panel.go-to-source");
  self->view = g_object_new (GTK_SOURCE_TYPE_VIEW, "editable", FALSE, "monospace", TRUE,
                             "left-margin", 4, "extra-menu", menu, NULL);
  lw_widget_set_label (self->view, _ ("Machine code"));

  self->buffer = gtk_text_view_get_buffer (self->view);
  g_object_set (self->buffer, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  /* Its comments and numbers suit host code too. */
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (self->buffer),
                                  lw_source_language_get ("sass"));
  lw_source_buffer_follow_style (GTK_SOURCE_BUFFER (self->buffer));
  gtk_text_buffer_create_tag (self->buffer, "current", "paragraph-background-rgba",
                              &(GdkRGBA){ 0.95F, 0.72F, 0.16F, 0.24F }, NULL);
  gtk_text_buffer_create_tag (self->buffer, "fault", "paragraph-background-rgba",
                              &(GdkRGBA){ 0.90F, 0.28F, 0.30F, 0.24F }, NULL);
  gtk_text_buffer_create_tag (self->buffer, "note", "weight", PANGO_WEIGHT_BOLD, NULL);

  self->gutter = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "width-request", 24, "xalign",
                               0.5F, NULL);
  g_signal_connect_swapped (self->gutter, "query-data", G_CALLBACK (query_marker), self);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
      GTK_SOURCE_GUTTER_RENDERER (self->gutter), 0);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL);
}

static void
lw_disassembly_panel_constructed (GObject *object)
{
  static const GActionEntry actions[] = { { .name = "go-to-source", .activate = go_to_source } };
  LwDisassemblyPanel *self = LW_DISASSEMBLY_PANEL (object);

  G_OBJECT_CLASS (lw_disassembly_panel_parent_class)->constructed (object);

  self->model = lw_panel_get_model (self);
  g_signal_connect_object (self->model, "changed", G_CALLBACK (on_changed), self,
                           G_CONNECT_SWAPPED);
  lw_panel_add_actions (self, actions, G_N_ELEMENTS (actions));
  lw_panel_set_toolbar (self, create_toolbar (self));
  lw_panel_set_content (self, create_view (self));
}

static void
lw_disassembly_panel_finalize (GObject *object)
{
  LwDisassemblyPanel *self = LW_DISASSEMBLY_PANEL (object);

  g_clear_pointer (&self->listing, g_array_unref);
  g_array_unref (self->noted);

  G_OBJECT_CLASS (lw_disassembly_panel_parent_class)->finalize (object);
}

static void
lw_disassembly_panel_class_init (LwDisassemblyPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_disassembly_panel_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_disassembly_panel_finalize;
}

static void
lw_disassembly_panel_init (LwDisassemblyPanel *self)
{
  self->noted = g_array_new (FALSE, FALSE, sizeof (int));
}
