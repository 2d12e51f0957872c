#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-queue.h"

LwQueue *lw_backend_get_queue (LwBackend *self);
LwMiProcess *lw_backend_get_process (LwBackend *self);
void lw_backend_begin_detach (LwBackend *self);
/* @thread may be NULL. */
void lw_backend_set_arrival (LwBackend *self, const LwFocus *thread);
/* NULL if there is none. */
const LwFocus *lw_backend_get_arrival (LwBackend *self);
/* For a server or a dump, whose process id may be some other program's here. */
void lw_backend_set_elsewhere (LwBackend *self);
/* For a server whose program has proved to be a process of this machine. */
void lw_backend_set_local_server (LwBackend *self);
/* The program's process id on its own machine; 0 if there is none. */
int lw_backend_get_target_pid (LwBackend *self);
/* Of the program, if a signal can be sent to it from here; else 0. */
int lw_backend_get_signal_pid (LwBackend *self);
/* FALSE if it cannot be sent. */
gboolean lw_backend_send_sigstop (LwBackend *self);
/* Whether another stop came first, so that the signal still waits for the program to run. */
gboolean lw_backend_is_sigstop_pending (LwBackend *self);
/* Call before resuming. It drops stops that nobody waited for, such as an abandoned call's. */
void lw_backend_expect_stop (LwBackend *self);
/* May wait. */
LwMiValue *lw_backend_wait_for_stop (LwBackend *self, LwJob *job, GError **error);
