#include "core/via/lw-via-command.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/wait.h>

#include "core/base/lw-error.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"

GStrv
lw_via_command_make_argv (const char *command, GError **error)
{
  g_auto (GStrv) words = lw_words_split (command, error);
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();
  g_autofree char *program = NULL;

  if (words == NULL || (words[0] == NULL && !lw_fail (error, LW_ERROR_SYNTAX, _ ("It is empty."))))
    return NULL;
  if ((program = lw_spawn_find_program (words[0])) == NULL)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("There is no program “%s”."), words[0]);
      return NULL;
    }
  g_strv_builder_add (argv, program);
  g_strv_builder_addv (argv, (const char **) words + 1);
  g_strv_builder_add (argv, "sh");
  return g_strv_builder_end (argv);
}

char *
lw_via_command_make_name (const char *command)
{
  g_auto (GStrv) words = lw_words_split (command, NULL);
  guint count = words != NULL ? g_strv_length (words) : 0;
  const char *last;

  while (count > 1 && lw_text_matches (words[count - 1], "^(--|-l?c|(.*/)?(ba)?sh)$"))
    count--;
  if (count == 0)
    return g_strdup ("via");
  last = words[count - 1];
  if (g_str_has_suffix (words[0], "srun") ||
      !lw_text_matches (last, "^([^-].*@)?\\w[\\w.-]{0,39}$"))
    return g_path_get_basename (words[0]);
  return g_strdup (strchr (last, '@') != NULL ? strrchr (last, '@') + 1 : last);
}

char *
lw_via_command_explain_exit (int status, const char *last_line)
{
  if (status == 0)
    return g_strdup (_ ("It ended without running a shell that reads its input. “docker exec” and "
                        "“kubectl exec” need the option -i."));
  if (last_line != NULL)
    return g_strdup (last_line);
  return WIFSIGNALED (status)
             ? g_strdup_printf (_ ("It was ended by a signal (%s)."),
                                g_strsignal (WTERMSIG (status)))
             : g_strdup_printf (_ ("It exited with status %d."), WEXITSTATUS (status));
}
