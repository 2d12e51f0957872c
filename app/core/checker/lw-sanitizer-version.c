#include "core/checker/lw-sanitizer-version.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/system/lw-tool.h"

/* Those of CUDA 12.2 and before want a value after every option. */
#define OLDEST_VERSION "2023.3"

/* Those that lw-sanitizer.c gives, as --help writes them. */
static const char *const options[] = {
  "--print-limit arg",   "--xml",
  "--save arg",          "--log-file arg",
  "--generate-coredump", "--coredump-behavior arg",
  "--coredump-name arg",
};

static char *
ask (const char *tool, const char *option, GCancellable *cancellable)
{
  char *answer = lw_tool_ask ((const char *[]){ tool, option, NULL }, cancellable, NULL);

  return answer != NULL ? answer : g_strdup ("");
}

/* The first that @help lacks, or lists with a value where none is given; else NULL. */
static const char *
find_unknown_option (const char *help)
{
  for (guint i = 0; strstr (help, "\n  --") != NULL && i < G_N_ELEMENTS (options); i++)
    {
      g_autofree char *pattern = g_strdup_printf ("%s( \\])?( \\(=|  |$)", options[i]);

      if (!g_regex_match_simple (pattern, help, G_REGEX_MULTILINE, 0))
        return options[i];
    }
  return NULL;
}

gboolean
lw_sanitizer_check_version (const char *tool, GCancellable *cancellable, GError **error)
{
  g_autofree char *banner = ask (tool, "--version", cancellable);
  const char *label = strstr (banner, "Version ");
  const char *number = label != NULL ? label + strlen ("Version ") : "";
  g_autofree char *version = g_strndup (number, strspn (number, "0123456789."));
  g_autofree char *help = NULL;
  const char *option;

  if (*version == '\0')
    return TRUE;
  if (strverscmp (version, OLDEST_VERSION) < 0)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("compute-sanitizer %s is too old for the Memory Checker. Install the "
                       "version from CUDA 12.4 or later."),
                    version);

  help = ask (tool, "--help", cancellable);
  option = find_unknown_option (help);
  return option == NULL || lw_fail (error, LW_ERROR_FAILED,
                                    _ ("compute-sanitizer %s does not take “%s”, which the Memory "
                                       "Checker needs. Install a version from CUDA 12.4 to 13.2."),
                                    version, option);
}
