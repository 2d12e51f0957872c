#include "shell/help/lw-markdown.h"

#include <md4c.h>
#include <string.h>

#define LIST_INDENT 18

struct _LwMarkdown
{
  GtkBox parent_instance;

  GHashTable *headings; /* by anchor */
};

typedef struct
{
  LwMarkdown *page;
  const char *folder;
  GString *markup; /* of the block being read */
  GArray *numbers; /* of guint: of the next item of each open list, or 0 for bullets */
  GtkGrid *table;
  int row;
  int column;
  gsize picture_start; /* where in the markup its description begins */
} Reader;

static guint follow_signal;

G_DEFINE_FINAL_TYPE (LwMarkdown, lw_markdown, GTK_TYPE_BOX)

static gboolean
on_link (LwMarkdown *self, const char *target)
{
  g_signal_emit (self, follow_signal, 0, target);
  return TRUE;
}

/* Takes the markup that has been read. @css_class may be NULL. */
static GtkWidget *
take_label (Reader *self, const char *css_class)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "xalign", 0.0, "yalign", 0.0, "selectable", TRUE, "css-classes",
                                   (const char *[]){ css_class, NULL }, NULL);

  gtk_label_set_markup (GTK_LABEL (label), g_strchomp (self->markup->str));
  g_string_truncate (self->markup, 0);
  g_signal_connect_swapped (label, "activate-link", G_CALLBACK (on_link), self->page);
  return label;
}

/* NULL if there is no text. */
static GtkWidget *
add_paragraph (Reader *self, const char *css_class)
{
  GtkWidget *label;

  if (self->markup->len == 0)
    return NULL;
  label = take_label (self, css_class);
  gtk_widget_set_margin_start (label, (int) self->numbers->len * LIST_INDENT);
  gtk_box_append (GTK_BOX (self->page), label);
  return label;
}

/* As GitHub makes it. */
static char *
dup_anchor (const char *heading)
{
  GString *anchor = g_string_new (NULL);

  for (const char *p = heading; *p != '\0'; p++)
    if (g_ascii_isalnum (*p) || strchr ("-_ ", *p) != NULL)
      g_string_append_c (anchor, *p == ' ' ? '-' : g_ascii_tolower (*p));
  return g_string_free (anchor, FALSE);
}

static void
add_heading (Reader *self, guint level)
{
  GtkWidget *label = add_paragraph (self, level == 1   ? "title-1"
                                          : level == 2 ? "title-3"
                                                       : "title-4");

  if (label != NULL)
    g_hash_table_insert (self->page->headings, dup_anchor (gtk_label_get_text (GTK_LABEL (label))),
                         label);
}

static void
begin_item (Reader *self)
{
  guint *number = &g_array_index (self->numbers, guint, self->numbers->len - 1);

  if (*number == 0)
    g_string_append (self->markup, "• ");
  else
    g_string_append_printf (self->markup, "%u. ", (*number)++);
}

static int
enter_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Reader *self = data;

  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_CODE || type == MD_BLOCK_TABLE)
    add_paragraph (self, NULL);

  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL)
    g_array_append_vals (
        self->numbers, &(guint){ type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *) detail)->start : 0 },
        1);
  else if (type == MD_BLOCK_LI)
    begin_item (self);
  else if (type == MD_BLOCK_TABLE)
    {
      self->table = GTK_GRID (gtk_grid_new ());
      gtk_box_append (GTK_BOX (self->page), GTK_WIDGET (self->table));
      self->row = 0;
    }
  return 0;
}

static int
leave_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Reader *self = data;

  switch (type)
    {
    case MD_BLOCK_H:
      add_heading (self, ((MD_BLOCK_H_DETAIL *) detail)->level);
      break;
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
      g_array_set_size (self->numbers, self->numbers->len - 1);
      break;
    case MD_BLOCK_TH:
    case MD_BLOCK_TD:
      gtk_grid_attach (self->table, take_label (self, type == MD_BLOCK_TH ? "heading" : NULL),
                       self->column++, self->row, 1, 1);
      break;
    case MD_BLOCK_TR:
      self->row++;
      self->column = 0;
      break;
    default:
      add_paragraph (self, type == MD_BLOCK_CODE ? "code" : NULL);
    }
  return 0;
}

static void
append_text (Reader *self, const char *text, gsize length)
{
  g_autofree char *escaped = g_markup_escape_text (text, (gssize) length);

  g_string_append (self->markup, escaped);
}

static void
add_picture (Reader *self, const MD_ATTRIBUTE *source)
{
  g_autofree char *name = g_strndup (source->text, source->size);
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  GtkWidget *picture = gtk_picture_new_for_filename (path);
  g_autofree char *description = NULL;

  pango_parse_markup (self->markup->str + self->picture_start, -1, 0, NULL, &description, NULL,
                      NULL);
  g_string_truncate (self->markup, self->picture_start);
  gtk_picture_set_alternative_text (GTK_PICTURE (picture), description);
  gtk_picture_set_content_fit (GTK_PICTURE (picture), GTK_CONTENT_FIT_SCALE_DOWN);
  gtk_box_append (GTK_BOX (self->page), picture);
}

/* No extension that adds a span is switched on. */
static const char *const tags[] = {
  [MD_SPAN_EM] = "i",
  [MD_SPAN_STRONG] = "b",
  [MD_SPAN_A] = "a",
  [MD_SPAN_CODE] = "tt",
};

static int
enter_span (MD_SPANTYPE type, void *detail, void *data)
{
  Reader *self = data;

  if (type == MD_SPAN_IMG)
    self->picture_start = self->markup->len;
  else if (type == MD_SPAN_A)
    {
      const MD_ATTRIBUTE *target = &((MD_SPAN_A_DETAIL *) detail)->href;

      g_string_append (self->markup, "<a href=\"");
      append_text (self, target->text, target->size);
      g_string_append (self->markup, "\">");
    }
  else
    g_string_append_printf (self->markup, "<%s>", tags[type]);
  return 0;
}

static int
leave_span (MD_SPANTYPE type, void *detail, void *data)
{
  Reader *self = data;

  if (type == MD_SPAN_IMG)
    add_picture (self, &((MD_SPAN_IMG_DETAIL *) detail)->src);
  else
    g_string_append_printf (self->markup, "</%s>", tags[type]);
  return 0;
}

static int
read_text (MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data)
{
  if (type == MD_TEXT_SOFTBR)
    append_text (data, " ", 1);
  else
    append_text (data, text, size);
  return 0;
}

LwMarkdown *
lw_markdown_new (const char *text, const char *folder)
{
  static const MD_PARSER parser = {
    .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
    .enter_block = enter_block,
    .leave_block = leave_block,
    .enter_span = enter_span,
    .leave_span = leave_span,
    .text = read_text,
  };
  LwMarkdown *self = g_object_new (LW_TYPE_MARKDOWN, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (guint));

  md_parse (text, (MD_SIZE) strlen (text), &parser, &(Reader){ self, folder, markup, numbers });
  return self;
}

GtkWidget *
lw_markdown_find_heading (LwMarkdown *self, const char *anchor)
{
  return g_hash_table_lookup (self->headings, anchor);
}

static void
lw_markdown_finalize (GObject *object)
{
  g_hash_table_unref (LW_MARKDOWN (object)->headings);

  G_OBJECT_CLASS (lw_markdown_parent_class)->finalize (object);
}

static void
lw_markdown_class_init (LwMarkdownClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_markdown_finalize;
  follow_signal = g_signal_new ("follow", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
lw_markdown_init (LwMarkdown *self)
{
  self->headings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "markdown");
}
