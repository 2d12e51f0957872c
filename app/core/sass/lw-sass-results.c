/* Which registers an instruction writes. */

#include "core/sass/lw-sass.h"
