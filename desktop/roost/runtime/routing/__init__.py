"""Who answers a request, and what becomes of it when nobody can."""
