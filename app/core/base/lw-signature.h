#pragma once

#include <glib.h>

/* Takes apart what a C++ demangler writes: "void tiles::copy<short, 31>(short const*, int)". */

/* The signature that the linker calls @symbol. NULL unless that is a name of C++, of up to
 * 65,536 characters. */
char *lw_signature_demangle (const char *symbol);
/* Takes out ABI tags, of which Numba's are longer than a line. Returns @signature. */
char *lw_signature_remove_tags (char *signature);
/* The name in the signature of @symbol, else @symbol itself. */
char *lw_symbol_dup_name (const char *symbol);

/* "tiles::copy<short, 31>". Text without a parameter list stays as it is. */
char *lw_signature_dup_name (const char *signature);
/* The types as people write them: "const short *" and "int". NULL if it has no parameter list. */
GStrv lw_signature_list_parameters (const char *signature);
