#!/usr/bin/env node
// Starts the binary that this package carries for the platform at hand.
"use strict";
const { spawnSync } = require("node:child_process");
const path = require("node:path");

const platform = `${process.platform}-${process.arch}`;
const binary = path.join(__dirname, platform, process.platform === "win32" ? "plugconv.exe" : "plugconv");
const { status, signal, error } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) console.error(`plugconv: this package has no binary that runs on ${platform}: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 2);
