#include "shell/targets/lw-via-question.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "panels/base/lw-widget.h"

struct _LwViaQuestion
{
  LwAlert parent_instance;

  GtkLabel *question;
  GtkEntry *answer;
  GtkButton *default_button;

  LwVia *via; /* the session keeps it */
};

G_DEFINE_FINAL_TYPE (LwViaQuestion, lw_via_question, LW_TYPE_ALERT)

static void
on_response (LwViaQuestion *self, const char *response)
{
  g_signal_handlers_disconnect_by_data (self->via, self);
  if (g_str_equal (response, "cancel"))
    lw_via_disconnect (self->via);
  else
    lw_via_answer (self->via, gtk_editable_get_text (GTK_EDITABLE (self->answer)));
}

/* The command has ended, or asks something else. */
static void
withdraw (LwViaQuestion *self)
{
  g_signal_handlers_disconnect_by_data (self->via, self);
  gtk_window_destroy (GTK_WINDOW (self));
}

void
lw_via_question_show (GtkWindow *parent, LwVia *via, const char *text, gboolean is_secret)
{
  g_autofree char *command = lw_text_for_display (lw_via_get_command (via));
  LwViaQuestion *self =
      g_object_new (LW_TYPE_VIA_QUESTION, "transient-for", parent, "body", command, NULL);
  gboolean wants_yes = !is_secret && strstr (text, "(yes/no") != NULL;

  self->via = via;
  g_signal_connect_object (via, "changed", G_CALLBACK (withdraw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (via, "question", G_CALLBACK (withdraw), self, G_CONNECT_SWAPPED);
  gtk_label_set_text (self->question, text);
  gtk_entry_set_visibility (self->answer, !is_secret);
  if (is_secret)
    gtk_entry_set_input_purpose (self->answer, GTK_INPUT_PURPOSE_PASSWORD);
  /* A key is not to be trusted by a stray Enter. */
  if (wants_yes)
    {
      gtk_editable_set_text (GTK_EDITABLE (self->answer), "yes");
      gtk_widget_set_visible (GTK_WIDGET (self->answer), FALSE);
      gtk_button_set_label (self->default_button, _ ("_Yes"));
      gtk_window_set_default_widget (GTK_WINDOW (self), NULL);
    }
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (wants_yes ? gtk_widget_get_prev_sibling (GTK_WIDGET (self->default_button))
                                   : GTK_WIDGET (self->answer));
}

static void
lw_via_question_class_init (LwViaQuestionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/targets/lw-via-question.ui");
  gtk_widget_class_bind_template_child (widget_class, LwViaQuestion, question);
  gtk_widget_class_bind_template_child (widget_class, LwViaQuestion, answer);
  gtk_widget_class_bind_template_child (widget_class, LwViaQuestion, default_button);
  gtk_widget_class_bind_template_callback (widget_class, on_response);
}

static void
lw_via_question_init (LwViaQuestion *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  lw_widget_set_label (self->answer, _ ("Answer"));
}
