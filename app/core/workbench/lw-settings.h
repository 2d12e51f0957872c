#pragma once

#include <gio/gio.h>

GSettings *lw_settings_new (gboolean in_memory);
