#include "core/run/lw-callbacks.h"

#include <string.h>

#include "core/base/lw-text.h"

#define NAMESPACES "std|cuda|cub|thrust|cooperative_groups|nvcuda"

gboolean
lw_function_is_of_library (const char *function)
{
  return function != NULL && lw_text_matches (function, "^(" NAMESPACES ")::");
}

gboolean
lw_function_may_call_back (const char *function)
{
  static const char pattern[] =
      /* A function type or a lambda, but not the end of the name, as in "operator()". */
      "\\(.*>"
      /* The first part of a name, unless it is reserved, built in or a library's namespace. */
      "|[<,] ?(?:const "
      ")?(?!(?:" NAMESPACES "|const|void|bool|char\\w*"
      "|wchar_t|short|int|long|signed|unsigned|float|double|true|false)\\b)[[:alpha:]]";
  const char *arguments = function != NULL ? strchr (function, '<') : NULL;

  return arguments != NULL && lw_text_matches (arguments, pattern);
}
