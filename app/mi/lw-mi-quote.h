#pragma once

#include <glib.h>

char *lw_mi_quote (const char *text);
