#include "core/project/lw-build-message.h"

#include <string.h>

#include "core/base/lw-text.h"

#define FILE_AND_LINE "(?<file>.+?):(?<line>\\d+)"

/* The first that matches decides. "level" is what says error or warning. */
static const char *const patterns[] = {
  "^(?:g?make(?:\\[\\d+\\])?|ninja): (?:Entering directory [`'](?<folder>.*)'|(?<leaves>Leaving) "
  "directory)",
  "^g?make(?:\\[\\d+\\])?: (?<level>\\*\\*\\*) (?:\\[" FILE_AND_LINE ": )?",
  "^CMake (?<level>Error|Warning)(?:[^:]*? at " FILE_AND_LINE ")?",
  "^(?:In file included| +) from " FILE_AND_LINE,
  /* Compilers quote the source, indented. */
  "^[ \t]",
  "^(?<file>[^:]+?)\\((?<line>\\d+)\\): (?:(?:catastrophic |internal )?(?<level>error|warning))?",
  "^ptxas (?<file>.+?), line (?<line>\\d+); (?<level>error|fatal|warning)",
  "^(?:[^ ]*ld: )?" FILE_AND_LINE
  "(?::\\d+)?:(?:\\(.*?\\):)? +(?:(?:fatal )?(?<level>error|warning|\\*\\*\\*|undefined "
  "reference|multiple definition))?",
  "^(?:[^ ]+:? +)?(?:fatal )?(?<level>error|fatal|warning|FAILED) *:",
  "(?<level>undefined reference) to |: (?:command )?(?<missing>not found)$",
};

static GRegex *
get_regex (guint index)
{
  static GRegex *compiled[G_N_ELEMENTS (patterns)];

  if (compiled[index] == NULL)
    compiled[index] = g_regex_new (patterns[index], LW_REGEX_BYTES, 0, NULL);
  return compiled[index];
}

/* Drops colours, links and control characters. Of a progress line, the last state stays. */
static char *
clean (const char *line)
{
  GString *text = g_string_new (NULL);

  for (const char *p = line; *p != '\0'; p += *p != '\0')
    if (g_str_has_prefix (p, "\x1b["))
      p += 2 + strspn (p + 2, "0123456789;:?");
    else if (g_str_has_prefix (p, "\x1b]"))
      {
        p += 2 + strcspn (p + 2, "\a\x1b");
        p += *p == '\x1b';
      }
    else if (*p == '\r' && p[1] != '\0')
      g_string_truncate (text, 0);
    else if (*p == '\t' || !g_ascii_iscntrl (*p))
      g_string_append_c (text, *p);
  return g_string_free (text, FALSE);
}

static char *
fetch (GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named (match, name);

  return text != NULL && *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static void
read_match (LwBuildMessage *self, GMatchInfo *match)
{
  g_autofree char *level = fetch (match, "level");
  g_autofree char *missing = fetch (match, "missing");
  g_autofree char *leaves = fetch (match, "leaves");
  g_autofree char *line = fetch (match, "line");
  gint64 number;

  if (level != NULL || missing != NULL)
    self->level =
        level != NULL && g_ascii_strcasecmp (level, "warning") == 0 ? LW_LOG_WARNING : LW_LOG_ERROR;
  if (line != NULL && g_ascii_string_to_signed (line, 10, 1, G_MAXINT, &number, NULL))
    {
      self->file = fetch (match, "file");
      self->line = (int) number;
    }
  self->folder = fetch (match, "folder");
  self->leaves_folder = leaves != NULL;
}

void
lw_build_message_parse (LwBuildMessage *self, const char *line)
{
  *self = (LwBuildMessage){ .text = clean (line), .level = LW_LOG_INFO };

  /* Most of a flood is spared the patterns. */
  if (strchr (self->text, ':') == NULL)
    return;

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (g_regex_match (get_regex (i), self->text, 0, &match))
        {
          read_match (self, match);
          return;
        }
    }
}

void
lw_build_message_clear (LwBuildMessage *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->folder, g_free);
}
