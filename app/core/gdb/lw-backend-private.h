#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-queue.h"

LwQueue *lw_backend_get_queue (LwBackend *self);
LwMiProcess *lw_backend_get_process (LwBackend *self);
void lw_backend_begin_detach (LwBackend *self);
void lw_backend_set_arrival (LwBackend *self, const LwFocus *thread);
const LwFocus *lw_backend_get_arrival (LwBackend *self);
void lw_backend_set_elsewhere (LwBackend *self);
void lw_backend_set_local_server (LwBackend *self);
int lw_backend_get_target_pid (LwBackend *self);
int lw_backend_get_signal_pid (LwBackend *self);
gboolean lw_backend_send_sigstop (LwBackend *self);
gboolean lw_backend_is_sigstop_pending (LwBackend *self);
void lw_backend_expect_stop (LwBackend *self);
LwMiValue *lw_backend_wait_for_stop (LwBackend *self, LwJob *job, GError **error);
