/* One thread, an instruction at a time. */

#include "core/sass/lw-sass.h"
