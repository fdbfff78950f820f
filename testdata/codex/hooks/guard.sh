#!/bin/sh
if grep -q 'rm .*notes'; then
  echo 'Notes are archived, never deleted.' >&2
  exit 2
fi
