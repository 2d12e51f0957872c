/* A thread from the start of its kernel. */

#include "core/sass/lw-sass.h"
