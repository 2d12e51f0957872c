#pragma once

#include <glib.h>

/* Takes apart what a C++ demangler writes: "void tiles::copy<short, 31>(short const*, int)". */

/* "tiles::copy<short, 31>". Text without a parameter list stays as it is. */
char *lw_signature_dup_name (const char *signature);
/* The types as people write them: "const short *" and "int". NULL if it has no parameter list. */
GStrv lw_signature_list_parameters (const char *signature);
