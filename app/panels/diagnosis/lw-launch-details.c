#include "panels/diagnosis/lw-launch-details.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

/* No wider than the heading around it, which takes its height from its natural width. */
#define MAX_CHARS 64

enum
{
  ALLOCATED,
  CAPTURED,
  FREED,
  LAUNCHED,
  N_LINKS
};

typedef struct
{
  GtkWidget *button;
  char *file;
  int line;
} Link;

struct _LwLaunchDetails
{
  GtkBox parent_instance;

  Link links[N_LINKS];
  GtkWidget *expander;
  GtkLabel *launch;
  GtkLabel *arguments;
};

G_DEFINE_FINAL_TYPE (LwLaunchDetails, lw_launch_details, GTK_TYPE_BOX)

GtkWidget *
lw_launch_details_new (void)
{
  return g_object_new (LW_TYPE_LAUNCH_DETAILS, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
}

static void
follow_link (GtkWidget *button, const Link *link)
{
  lw_inferior_reveal (lw_panel_get_inferior (gtk_widget_get_ancestor (button, LW_TYPE_PANEL)),
                      link->file, link->line);
}

static char *
describe_stack (const LwCallSite *site)
{
  g_autoptr (GString) text = g_string_new (NULL);

  lw_call_site_append (site, text, "");
  return g_strchomp (g_string_free (g_steal_pointer (&text), FALSE));
}

/* @site may be NULL. */
static void
show_link (Link *link, const char *words, const LwCallSite *site)
{
  const LwFrame *frame =
      site != NULL && site->own != NULL && site->own->file != NULL ? site->own : NULL;
  g_autofree char *place = frame != NULL ? lw_text_location (frame->file, frame->line) : NULL;
  g_autofree char *label = frame != NULL ? g_strdup_printf ("%s %s", words, place) : NULL;
  g_autofree char *stack = frame != NULL ? describe_stack (site) : NULL;

  gtk_widget_set_visible (link->button, frame != NULL);
  if (frame == NULL)
    return;

  lw_text_set (&link->file, frame->file);
  link->line = frame->line;
  gtk_label_set_text (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (link->button))), label);
  lw_widget_set_tooltip (link->button, stack);
}

static void
show_links (LwLaunchDetails *self, const LwFaultHistory *history)
{
  const LwFaultBlock *block = history->block;
  const LwLaunchSite *site = history->site;

  /* Translators: each of these four is followed by a file and a line. */
  show_link (&self->links[ALLOCATED], _ ("Allocated at"), block != NULL ? &block->allocated : NULL);
  show_link (&self->links[CAPTURED], _ ("Captured at"), site != NULL ? &site->capture : NULL);
  show_link (&self->links[FREED], _ ("Freed at"), block != NULL ? &block->freed : NULL);
  show_link (&self->links[LAUNCHED], _ ("Launched from"), site != NULL ? &site->launch : NULL);
}

void
lw_launch_details_show (LwLaunchDetails *self, const LwReport *report)
{
  g_autofree char *launch = lw_report_dup_launch (report);
  g_autoptr (GString) arguments = g_string_new (NULL);

  show_links (self, &report->history);
  gtk_widget_set_visible (self->expander, launch != NULL);
  gtk_label_set_text (self->launch, launch);
  if (report->arguments != NULL)
    lw_arguments_append (report->arguments, arguments, "");
  if (arguments->len == 0)
    g_string_assign (arguments, report->arguments != NULL ? _ ("The kernel has no arguments.")
                                                          : _ ("The arguments are not known."));
  if (!g_str_equal (g_strchomp (arguments->str), gtk_label_get_text (self->arguments)))
    gtk_label_set_text (self->arguments, arguments->str);
}

static void
lw_launch_details_finalize (GObject *object)
{
  for (guint i = 0; i < N_LINKS; i++)
    g_free (LW_LAUNCH_DETAILS (object)->links[i].file);

  G_OBJECT_CLASS (lw_launch_details_parent_class)->finalize (object);
}

static void
lw_launch_details_class_init (LwLaunchDetailsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_launch_details_finalize;
}

static GtkWidget *
make_short_label (void)
{
  return g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                       MAX_CHARS, NULL);
}

static void
lw_launch_details_init (LwLaunchDetails *self)
{
  for (guint i = 0; i < N_LINKS; i++)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "has-frame", FALSE, "halign", GTK_ALIGN_START, NULL);

      gtk_button_set_child (GTK_BUTTON (button), make_short_label ());
      self->links[i].button = button;
      gtk_widget_add_css_class (button, "link");
      gtk_widget_set_cursor_from_name (button, "pointer");
      g_signal_connect (button, "clicked", G_CALLBACK (follow_link), &self->links[i]);
      gtk_box_append (GTK_BOX (self), button);
    }

  self->launch = GTK_LABEL (make_short_label ());
  self->arguments =
      g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0,
                    "selectable", TRUE, "margin-start", 20, "max-width-chars", MAX_CHARS, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->launch), "code");
  gtk_widget_add_css_class (GTK_WIDGET (self->arguments), "code");
  self->expander =
      g_object_new (GTK_TYPE_EXPANDER, "label-widget", self->launch, "child", self->arguments,
                    "tooltip-text", _ ("The launch’s sizes and arguments"), NULL);
  lw_widget_set_label (self->arguments, _ ("Arguments"));

  gtk_box_append (GTK_BOX (self), self->expander);
}
