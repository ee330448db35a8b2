"""Working from a project's plan: claims, checks, briefs and the run of a whole plan."""
