name: recipes
version: 0.2.0
description: Find recipes
author: Acme
provides_tools: [find_recipe]
