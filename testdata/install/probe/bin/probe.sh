#!/bin/sh
# Counts its starts in the file $2, and says how it was started.
echo started >> "$2"
printf '%s\n' "$(pwd -P)" "$PLUGIN_ROOT" "$PLUGIN_DATA" "$1"
