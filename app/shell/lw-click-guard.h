#pragma once

void lw_click_guard_install (void);
