#!/bin/sh
# Runs the command in $1 as a process group that does not outlive hag, which holds descriptor 3 open.

# If hag goes without stopping the group, the read ends.
{
  trap '' TERM
  read -r _ <&3
  kill -s TERM 0
  sleep 5
  kill -s KILL 0
} >/dev/null 2>&1 &

# cat, and so this script, lasts until all that the command started has ended.
trap : TERM
{
  trap : TERM
  /bin/sh -c "$1" 3<&- 4>&-
  echo "(exit status $?)"
} 2>&1 | (
  trap '' TERM
  exec cat
)
