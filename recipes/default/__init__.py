"""Make the shipped model's default scorer: `teach` asks the teachers, `assemble` does the rest."""
