"""The behaviour matrix: does a converted plugin do in each client what it did in its own?

scenarios/  what the model tries, and how the effect is read
sources/    the plugin that holds the scenarios, as written for each client
routes      the ways from a source to a client
runs        plays scenarios in a client
claims      what plugconv's report says about a component
limits      the words that name a difference, and the targets that lack a mechanism
verdicts    judges one cell
plan        makes the runs that the chosen cells need
page        writes docs/behaviour.md
"""
