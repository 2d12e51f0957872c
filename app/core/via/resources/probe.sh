#!/bin/sh
# The first script for the shell on the other side. It makes the folder $d for the agent, and says
# what is there.
{
  # srun gives every task the same input. One is enough.
  [ "${SLURM_PROCID:-0}" = 0 ] || exit 0
  [ -t 0 ] && stty raw -echo

  answer() { printf '\n%s-answer: %s\n' lanewise "$*"; }
  d=
  trap 'rm -rf -- "$d"' EXIT
  trap exit HUP INT TERM PIPE
  for place in "${TMPDIR:-/tmp}" /tmp /dev/shm "$HOME"; do
    d=$(mktemp -d "$place/lanewise-XXXXXX") && echo '#!/bin/sh' >"$d/agent" &&
      chmod 700 "$d/agent" && "$d/agent" && break
    rm -rf -- "$d"
    d=
  done 2>/dev/null
  answer "$(uname -sm)" ${d:+folder} "$(command -v cc >/dev/null && echo compiler)"
}
