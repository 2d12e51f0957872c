#pragma once

#include "core/values/lw-variable-tree.h"

/* Puts a row before the @roots for what Step Out has returned or what has been thrown, if the scope
 * is in the thread and frame that the stop was shown in. May wait. */
void lw_result_add_root (const LwScope *scope, GPtrArray *roots);
