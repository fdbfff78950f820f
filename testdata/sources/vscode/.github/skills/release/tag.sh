#!/bin/sh
echo tagged
