#!/bin/sh
echo '{"permission": "allow"}'
