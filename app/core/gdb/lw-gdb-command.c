#include "core/gdb/lw-gdb-command.h"

#include <glib/gi18n.h>
#include <string.h>

#define BLOCKS                                                                                     \
  N_ ("It would wait for terminal input and block the debugger. Use a separate terminal.")
#define RESUMES                                                                                    \
  N_ ("It would step or resume the program without Lanewise knowing. Use the Debug menu.")
#define REPLACES N_ ("It would change what is being debugged. Use the File and Debug menus.")
#define HIDES                                                                                      \
  N_ ("Lanewise would not know about the breakpoint. Use “break”, or the Breakpoints dock.")
#define NEEDED N_ ("Lanewise depends on this setting.")
#define SNAPSHOT N_ ("A core file of a CUDA program takes gigabytes. Use Debug > Save Snapshot.")
#define QUITS N_ ("Use Debug > Stop Debugging, or File > Quit.")
#define CRASHES N_ ("It crashes cuda-gdb on a dump. Use “info cuda threads”.")

/* A name may be shortened down to the part before its "|". Words that follow the first make a
 * subcommand. The first rule that fits counts. */
typedef struct
{
  const char *spelling;
  LwCommandKind kind;
  const char *detail;
} Rule;

static const Rule rules[] = {
  { "c|ontinue", LW_COMMAND_ACTION, "continue" },
  { "fg", LW_COMMAND_ACTION, "continue" },
  { "n|ext", LW_COMMAND_ACTION, "step-over" },
  { "s|tep", LW_COMMAND_ACTION, "step-into" },
  { "fin|ish", LW_COMMAND_ACTION, "step-out" },
  { "stepi", LW_COMMAND_ACTION, "step-instruction" },
  { "si", LW_COMMAND_ACTION, "step-instruction" },
  { "u|ntil", LW_COMMAND_ACTION, "run-to" },
  { "adv|ance", LW_COMMAND_ACTION, "run-to" },
  { "r|un", LW_COMMAND_ACTION, "restart" },
  { "k|ill", LW_COMMAND_ACTION, "stop" },
  { "interr|upt", LW_COMMAND_ACTION, "break-all" },
  { "at|tach", LW_COMMAND_ACTION, "attach" },
  { "det|ach", LW_COMMAND_ACTION, "detach" },
  { "b|reak", LW_COMMAND_ACTION, "break" },
  { "wa|tch", LW_COMMAND_ACTION, "break-data" },

  { "d|elete", LW_COMMAND_EDIT },
  { "dis|able", LW_COMMAND_EDIT },
  { "en|able", LW_COMMAND_EDIT },
  { "cond|ition", LW_COMMAND_EDIT },

  { "f|rame", LW_COMMAND_FRAME },
  { "up", LW_COMMAND_FRAME },
  { "dow|n", LW_COMMAND_FRAME },
  { "sel|ect-frame", LW_COMMAND_FRAME },
  { "ret|urn", LW_COMMAND_FRAME },

  { "comm|ands", LW_COMMAND_BLOCK },
  { "define", LW_COMMAND_BLOCK },
  { "doc|ument", LW_COMMAND_BLOCK },
  { "if", LW_COMMAND_BLOCK },
  { "while", LW_COMMAND_BLOCK },
  { "py|thon", LW_COMMAND_BLOCK },
  { "gu|ile", LW_COMMAND_BLOCK },
  { "end", LW_COMMAND_END },

  { "set p|rint", LW_COMMAND_STYLE },
  { "set ou|tput-radix", LW_COMMAND_STYLE },
  { "set inp|ut-radix", LW_COMMAND_STYLE },
  { "set rad|ix", LW_COMMAND_STYLE },
  { "set lan|guage", LW_COMMAND_STYLE },

  { "set mi|-async", LW_COMMAND_REFUSED, NEEDED },
  { "set may-write-m|emory", LW_COMMAND_REFUSED, NEEDED },
  { "set may-c|all-functions", LW_COMMAND_REFUSED, NEEDED },
  { "set obs|erver", LW_COMMAND_REFUSED, NEEDED },
  { "set non|-stop", LW_COMMAND_REFUSED, NEEDED },
  { "set log|ging", LW_COMMAND_REFUSED, NEEDED },
  { "set ann|otate", LW_COMMAND_REFUSED, NEEDED },
  { "set cuda single|_stepping_optimizations", LW_COMMAND_REFUSED, NEEDED },
  { "tty", LW_COMMAND_REFUSED, NEEDED },
  { "nexti", LW_COMMAND_REFUSED, RESUMES },
  { "ni", LW_COMMAND_REFUSED, RESUMES },
  { "j|ump", LW_COMMAND_REFUSED, RESUMES },
  { "sig|nal", LW_COMMAND_REFUSED, RESUMES },
  { "start|i", LW_COMMAND_REFUSED, RESUMES },
  { "rc", LW_COMMAND_REFUSED, RESUMES },
  { "tb|reak", LW_COMMAND_REFUSED, HIDES },
  { "hb|reak", LW_COMMAND_REFUSED, HIDES },
  { "rb|reak", LW_COMMAND_REFUSED, HIDES },
  { "cl|ear", LW_COMMAND_REFUSED, HIDES },
  { "she|ll", LW_COMMAND_REFUSED, BLOCKS },
  { "!", LW_COMMAND_REFUSED, BLOCKS },
  { "pip|e", LW_COMMAND_REFUSED, BLOCKS },
  { "|", LW_COMMAND_REFUSED, BLOCKS },
  { "mak|e", LW_COMMAND_REFUSED, BLOCKS },
  { "ed|it", LW_COMMAND_REFUSED, BLOCKS },
  { "pi", LW_COMMAND_REFUSED, BLOCKS },
  { "python-|interactive", LW_COMMAND_REFUSED, BLOCKS },
  { "gr", LW_COMMAND_REFUSED, BLOCKS },
  { "guile-|repl", LW_COMMAND_REFUSED, BLOCKS },
  { "expl|ore", LW_COMMAND_REFUSED, BLOCKS },
  { "compi|le", LW_COMMAND_REFUSED, BLOCKS },
  { "expr|ession", LW_COMMAND_REFUSED, BLOCKS },
  { "ac|tions", LW_COMMAND_REFUSED, BLOCKS },
  { "tui", LW_COMMAND_REFUSED, BLOCKS },
  { "la|yout", LW_COMMAND_REFUSED, BLOCKS },
  { "new|-ui", LW_COMMAND_REFUSED, BLOCKS },
  { "interp|reter-exec", LW_COMMAND_REFUSED, BLOCKS },
  { "fil|e", LW_COMMAND_REFUSED, REPLACES },
  { "exe|c-file", LW_COMMAND_REFUSED, REPLACES },
  { "cor|e-file", LW_COMMAND_REFUSED, REPLACES },
  { "tar|get", LW_COMMAND_REFUSED, REPLACES },
  { "disc|onnect", LW_COMMAND_REFUSED, REPLACES },
  { "gc|ore", LW_COMMAND_REFUSED, SNAPSHOT },
  { "ge|nerate-core-file", LW_COMMAND_REFUSED, SNAPSHOT },
  { "q|uit", LW_COMMAND_REFUSED, QUITS },
  { "exi|t", LW_COMMAND_REFUSED, QUITS },
};

static const Rule dump_rule = { "i|nfo th|reads", LW_COMMAND_REFUSED, CRASHES };

static const char *
skip_blanks (const char *text)
{
  return text + strspn (text, " \t");
}

static gsize
measure_word (const char *text)
{
  gsize length = 0;

  if (*text == '!' || *text == '|')
    return 1;
  while (g_ascii_isalnum (text[length]) || text[length] == '-' || text[length] == '_')
    length++;
  return length;
}

static gboolean
word_fits (const char *spelling, const char *word, gsize length)
{
  gsize shortest = strcspn (spelling + 1, "| ") + 1;
  const char *rest = spelling + shortest + (spelling[shortest] == '|');

  return length >= shortest && length - shortest <= strcspn (rest, " ") &&
         strncmp (word, spelling, shortest) == 0 &&
         strncmp (word + shortest, rest, length - shortest) == 0;
}

/* Returns the argument, or NULL if the line is another command. */
static const char *
match (const char *spelling, const char *line)
{
  while (spelling != NULL)
    {
      gsize length = measure_word (line);

      if (!word_fits (spelling, line, length))
        return NULL;
      line = skip_blanks (line + length);
      spelling = strchr (spelling, ' ');
      spelling = spelling != NULL ? spelling + 1 : NULL;
    }
  return line;
}

static const char *
get_full_name (const Rule *rule)
{
  g_autoptr (GString) name = g_string_new (rule->spelling);

  if (name->len > 1)
    g_string_replace (name, "|", "", 0);
  return g_intern_string (name->str);
}

void
lw_gdb_parse_command (const char *line, gboolean on_dump, LwDebuggerCommand *command)
{
  const Rule *rule = &dump_rule;
  const char *argument;

  line = skip_blanks (line);
  argument = on_dump ? match (rule->spelling, line) : NULL;
  for (guint i = 0; argument == NULL && i < G_N_ELEMENTS (rules); i++)
    {
      rule = &rules[i];
      argument = match (rule->spelling, line);
    }

  *command = (LwDebuggerCommand){ LW_COMMAND_PLAIN, .argument = "" };
  if (argument == NULL)
    return;
  *command = (LwDebuggerCommand){ rule->kind, get_full_name (rule), argument, rule->detail };

  if (g_str_equal (command->name, "python") || g_str_equal (command->name, "guile"))
    {
      command->is_verbatim = TRUE;
      command->kind = *argument == '\0' ? LW_COMMAND_BLOCK : LW_COMMAND_PLAIN;
    }
  else if (g_str_equal (command->name, "document"))
    command->is_verbatim = TRUE;
  /* The Breakpoints dock has no place for one at an address. */
  else if (g_str_equal (command->name, "break") && *argument == '*')
    command->kind = LW_COMMAND_PLAIN;
}
