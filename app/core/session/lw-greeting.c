#include "core/session/lw-greeting.h"

#include "agent/lw-rendezvous.h"

static GStrv
list_words (char **words, LwGreetingTag tag)
{
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();

  for (; *words != NULL; words++)
    if (**words == (char) tag)
      g_strv_builder_add (list, *words + 1);
  return g_strv_builder_end (list);
}

static char *
dup_text (char **words, LwGreetingTag tag)
{
  g_auto (GStrv) list = list_words (words, tag);

  return g_strdup (list[0] != NULL ? list[0] : "");
}

static int
get_number (char **words, LwGreetingTag tag)
{
  g_autofree char *text = dup_text (words, tag);
  gint64 number;

  return g_ascii_string_to_signed (text, 10, 0, G_MAXINT, &number, NULL) ? (int) number : -1;
}

LwGreeting *
lw_greeting_parse (char **words)
{
  LwGreeting *self = g_new (LwGreeting, 1);

  *self = (LwGreeting){
    .rank = get_number (words, LW_GREETING_RANK),
    .size = get_number (words, LW_GREETING_SIZE),
    .pid = MAX (get_number (words, LW_GREETING_PID), 0),
    .host = dup_text (words, LW_GREETING_HOST),
    .view = dup_text (words, LW_GREETING_VIEW),
    .folder = dup_text (words, LW_GREETING_FOLDER),
    .gpus = list_words (words, LW_GREETING_GPU),
    .interpreter = list_words (words, LW_GREETING_INTERPRETER),
    .arguments = list_words (words, LW_GREETING_ARGUMENT),
  };
  return self;
}

void
lw_greeting_free (LwGreeting *self)
{
  g_free (self->host);
  g_free (self->view);
  g_free (self->folder);
  g_strfreev (self->gpus);
  g_strfreev (self->interpreter);
  g_strfreev (self->arguments);
  g_free (self);
}
