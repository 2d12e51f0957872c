<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/lanewise/Lanewise/agent">
    <file alias="lanewise-agent" compressed="true">agent.bin</file>
  </gresource>
  <gresource prefix="/org/lanewise/Lanewise/agent/sources">
    <file compressed="true">lw-agent-files.c</file>
    <file compressed="true">lw-agent-files.h</file>
    <file compressed="true">lw-agent-spawn.c</file>
    <file compressed="true">lw-agent-spawn.h</file>
    <file compressed="true">lw-agent.c</file>
    <file compressed="true">lw-agent.h</file>
    <file compressed="true">lw-buffer.c</file>
    <file compressed="true">lw-buffer.h</file>
    <file compressed="true">lw-dump-format.h</file>
    <file compressed="true">lw-dump-scan.c</file>
    <file compressed="true">lw-dump-scan.h</file>
    <file compressed="true">lw-exec-tracer.c</file>
    <file compressed="true">lw-exec-tracer.h</file>
    <file compressed="true">lw-exec.c</file>
    <file compressed="true">lw-exec.h</file>
    <file compressed="true">lw-hmac.c</file>
    <file compressed="true">lw-hmac.h</file>
    <file compressed="true">lw-launch-folder.c</file>
    <file compressed="true">lw-launch-folder.h</file>
    <file compressed="true">lw-launch.c</file>
    <file compressed="true">lw-message.c</file>
    <file compressed="true">lw-message.h</file>
    <file compressed="true">lw-mux.c</file>
    <file compressed="true">lw-mux.h</file>
    <file compressed="true">lw-rank.c</file>
    <file compressed="true">lw-rendezvous.c</file>
    <file compressed="true">lw-rendezvous.h</file>
    <file compressed="true">main.c</file>
  </gresource>
</gresources>
